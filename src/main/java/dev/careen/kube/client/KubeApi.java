package dev.careen.kube.client;

import dev.careen.kube.client.Transport.Exchange;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import tools.jackson.databind.JsonNode;

/**
 * The API server under one identity, in plain JSON: the client's generated models reject fields that they do not know
 * and send collections that nobody set. Every call has a deadline, throws {@link ApiFailure}, and is audited if it
 * changed something.
 */
public final class KubeApi {
    private static final RetryTemplate ON_CONFLICT = new RetryTemplate(RetryPolicy.builder()
            .predicate(failure -> failure instanceof ApiFailure refusal && refusal.isConflict())
            .maxRetries(7)
            .delay(Duration.ofMillis(5))
            .jitter(Duration.ofMillis(4))
            .multiplier(2)
            .build());

    private static final String JSON = "application/json";
    private static final String METADATA = "application/json;as=PartialObjectMetadata%s;g=meta.k8s.io;v=v1," + JSON;
    private static final String PAGE = "500";

    private final Transport transport;
    private final String actor;
    private final Duration timeout;
    private final boolean dryRun;
    private final BooleanSupplier mayWrite;

    KubeApi(Transport transport, String actor, Duration timeout) {
        this(transport, actor, timeout, false, () -> true);
    }

    private KubeApi(Transport transport, String actor, Duration timeout, boolean dryRun, BooleanSupplier mayWrite) {
        this.mayWrite = mayWrite;
        this.transport = transport;
        this.actor = actor;
        this.timeout = timeout;
        this.dryRun = dryRun;
    }

    /** Repeats an attempt, which must read afresh each time, a few times while it ends in a 409. */
    public static <T> T retryOnConflict(Supplier<T> attempt) {
        return ON_CONFLICT.invoke(attempt);
    }

    /** The same identity, but if asked every write is only checked by the server. */
    public KubeApi dryRun(boolean wanted) {
        return new KubeApi(transport, actor, timeout, dryRun || wanted, mayWrite);
    }

    public boolean isDryRun() {
        return dryRun;
    }

    /** The same identity, with another name in Careen's audit log. */
    public KubeApi auditedAs(String name) {
        return new KubeApi(transport, name, timeout, dryRun, mayWrite);
    }

    /** The same identity, but a write is not sent once the condition has lapsed, as a Lease does. */
    public KubeApi onlyWhile(BooleanSupplier condition) {
        return new KubeApi(transport, actor, timeout, dryRun, condition);
    }

    public KubeApi within(Duration deadline) {
        return new KubeApi(transport, actor, deadline, dryRun, mayWrite);
    }

    public JsonNode get(Address address) {
        return transport.call(read("get", address, JSON, timeout), (body, cancel) -> Json.MAPPER.readTree(body));
    }

    public Optional<JsonNode> find(Address address) {
        try {
            return Optional.of(get(address));
        } catch (ApiFailure failure) {
            if (failure.isNotFound()) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Reads a path that is no resource, such as discovery's {@code /apis}. */
    public JsonNode getPath(String path, String accept) {
        UnaryOperator<HttpUrl> url =
                server -> server.newBuilder().addPathSegments(path.substring(1)).build();
        var exchange = new Exchange("get", path, path, url, "GET", null, accept, timeout, false);
        return transport.call(exchange, (body, cancel) -> Json.MAPPER.readTree(body));
    }

    /** Hands over a consistent list object by object, never holding a whole page, and returns its version. */
    public String list(Address address, Consumer<JsonNode> each) {
        return list(address, false, each);
    }

    /** Each object is a copy, since those of a list share their equal parts and the caller may change it. */
    public String list(Address address, boolean metadataOnly, Consumer<JsonNode> each) {
        return list(address, "", metadataOnly, JsonNode::deepCopy, each);
    }

    public <T extends KubeObject> String list(Kind<T> kind, Consumer<T> each) {
        return list(kind, "", each);
    }

    /** In one namespace, or in all if that is empty. */
    public <T extends KubeObject> String list(Kind<T> kind, String namespace, Consumer<T> each) {
        var address =
                new Address(kind.resource(), namespace, "", "", kind.address().query());
        return list(address, "", kind.metadataOnly(), kind.listDecoder(), each);
    }

    /** From the API server's own cache, in one answer. That costs it a third as much, and may be a moment old. */
    public <T extends KubeObject> String listCached(Kind<T> kind, Consumer<T> each) {
        return list(kind.address(), "0", kind.metadataOnly(), kind.listDecoder(), each);
    }

    private <T> String list(
            Address address, String version, boolean metadataOnly, ListDecoder<T> decoder, Consumer<T> each) {
        String accept = metadataOnly ? METADATA.formatted("List") : JSON;
        JsonNode page = Json.object();
        do {
            String token = Json.text(page, "continue");
            Address next = address.with("limit", PAGE)
                    .with("continue", token)
                    .with("resourceVersion", token.isEmpty() ? version : "");
            page = transport.call(
                    read("list", next, accept, timeout), (body, cancel) -> JsonStreams.items(body, decoder, each));
        } while (!Json.text(page, "continue").isEmpty());
        return Json.text(page, "resourceVersion");
    }

    /**
     * Hands over watch events until the server ends the stream.
     *
     * @param opened is called once the server accepts, with a way to end the watch from another thread
     */
    public void watch(Address address, boolean metadataOnly, Consumer<Runnable> opened, Consumer<JsonNode> each) {
        int seconds = ThreadLocalRandom.current().nextInt(300, 600);
        Address stream = address.with("watch", "true")
                .with("allowWatchBookmarks", "true")
                .with("timeoutSeconds", Integer.toString(seconds));
        String accept = metadataOnly ? METADATA.formatted("") : JSON;
        transport.call(read("watch", stream, accept, timeout), (body, cancel) -> {
            opened.accept(cancel);
            return JsonStreams.values(body, each);
        });
    }

    public JsonNode create(Address address, Object object) {
        return write("create", "POST", address, JSON, object);
    }

    public JsonNode replace(Address address, Object object) {
        return write("update", "PUT", address, JSON, object);
    }

    /** A {@code metadata.resourceVersion} or {@code metadata.uid} in the patch is a precondition. */
    public JsonNode mergePatch(Address address, Object patch) {
        return write("patch", "PATCH", address, "application/merge-patch+json", patch);
    }

    public JsonNode strategicPatch(Address address, Object patch) {
        return write("patch", "PATCH", address, "application/strategic-merge-patch+json", patch);
    }

    public JsonNode delete(Address address, DeleteOptions options) {
        // The server ignores the query's dryRun when there is a body, and would really delete.
        return write(
                address.name().isEmpty() ? "deletecollection" : "delete",
                "DELETE",
                address,
                JSON,
                options.toJson(dryRun));
    }

    private static Exchange read(String verb, Address address, String accept, Duration deadline) {
        return new Exchange(
                verb,
                address.what(),
                address.toString(),
                urlOf(address),
                "GET",
                null,
                accept,
                deadline,
                verb.equals("watch") || address.query().containsKey("resourceVersion"));
    }

    private JsonNode write(String verb, String method, Address address, String type, Object content) {
        // Unless asked to be strict, the API server silently drops a field that the installed CRD lacks.
        boolean custom = address.resource().group().equals(Resource.MAINTENANCES.group());
        Address target = address.with("dryRun", dryRun ? "All" : "")
                .with("fieldManager", Marks.FIELD_MANAGER)
                .with("fieldValidation", custom ? "Strict" : "");
        RequestBody body = RequestBody.create(Json.MAPPER.writeValueAsBytes(content), MediaType.get(type));
        var exchange = new Exchange(
                verb, address.what(), address.toString(), urlOf(target), method, body, JSON, timeout, false);
        if (!mayWrite.getAsBoolean()) {
            throw ApiFailure.noAnswer(verb + " " + address, "not sent, as this replica no longer leads");
        }
        try {
            JsonNode answer = transport.call(exchange, (stream, cancel) -> Json.MAPPER.readTree(stream));
            if (!dryRun) {
                AuditLog.record(actor, verb, address, content, answer);
            }
            return answer;
        } catch (ApiFailure failure) {
            if (!dryRun && failure.isOutcomeUnknown()) {
                AuditLog.recordUnanswered(actor, verb, address, content);
            }
            throw custom ? failure.blamingCrd(verb + " " + address) : failure;
        }
    }

    private static UnaryOperator<HttpUrl> urlOf(Address address) {
        return server -> {
            HttpUrl.Builder url = server.newBuilder();
            address.pathSegments().forEach(url::addPathSegment);
            address.query().forEach(url::addQueryParameter);
            return url.build();
        };
    }
}
