package dev.careen.kube.client;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.auth.AuthenticatedClient;
import dev.careen.kube.client.auth.Identity;
import dev.careen.util.Json;
import dev.careen.util.Text;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Makes one HTTP call with a deadline, measures it, and turns a refusal into an {@link ApiFailure}. */
final class Transport {
    /** Bookmarks come every minute, so a longer silence is a dead link even where HTTP/2's pings are not available. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(75);

    /** The server is asked to end a watch sooner. */
    private static final Duration LONGEST_STREAM = Duration.ofMinutes(11);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /**
     * One call. {@code verb} and {@code what} are its names in RBAC; {@code target} also names the object. One that
     * {@code streams} must begin within the deadline, and may then go on.
     */
    record Exchange(
            String verb,
            String what,
            String target,
            UnaryOperator<HttpUrl> url,
            String method,
            @Nullable RequestBody body,
            String accept,
            Duration deadline,
            boolean streams) {}

    interface Reader<T> {
        T read(InputStream body, Runnable cancel) throws IOException;
    }

    private final Identity identity;
    private final MeterRegistry meters;
    private final Map<String, Long> quietUntil = new ConcurrentHashMap<>();

    Transport(Identity identity, MeterRegistry meters) {
        this.identity = identity;
        this.meters = meters;
    }

    <T> T call(Exchange exchange, Reader<T> reader) {
        obeyRetryAfter(exchange);
        AuthenticatedClient link = identity.link();
        try {
            return attempt(link, exchange, reader);
        } catch (ApiFailure failure) {
            Optional<AuthenticatedClient> renewed = failure.status() == 401 ? identity.renew(link) : Optional.empty();
            return attempt(renewed.orElseThrow(() -> failure), exchange, reader);
        }
    }

    private <T> T attempt(AuthenticatedClient link, Exchange exchange, Reader<T> reader) {
        Request request = new Request.Builder()
                .url(exchange.url().apply(link.server()))
                .headers(link.headers())
                .header("Accept", exchange.accept())
                .header("User-Agent", "careen")
                .method(exchange.method(), exchange.body())
                .build();
        boolean streams = exchange.streams();
        OkHttpClient http = streams
                ? link.http().newBuilder().readTimeout(exchange.deadline()).build()
                : link.http();
        Call call = http.newCall(request);
        call.timeout().timeout((streams ? LONGEST_STREAM : exchange.deadline()).toMillis(), TimeUnit.MILLISECONDS);
        try (Response response = measured(call, exchange)) {
            if (!response.isSuccessful()) {
                throw refusal(exchange, response);
            }
            if (exchange.verb().equals("watch")) {
                response.body().source().timeout().timeout(LONGEST_SILENCE.toMillis(), TimeUnit.MILLISECONDS);
            }
            return reader.read(response.body().byteStream(), call::cancel);
        } catch (IOException | JacksonException broken) {
            Throwable cause =
                    broken instanceof JacksonException && broken.getCause() != null ? broken.getCause() : broken;
            throw ApiFailure.noAnswer(action(exchange), requireNonNullElse(cause.getMessage(), cause.toString()));
        }
    }

    private Response measured(Call call, Exchange exchange) throws IOException {
        long began = System.nanoTime();
        int code = ApiFailure.NO_ANSWER;
        try {
            Response response = call.execute();
            code = response.code();
            return response;
        } finally {
            meters.timer(
                            "careen.api.requests",
                            "verb",
                            exchange.verb(),
                            "resource",
                            exchange.what(),
                            "code",
                            Integer.toString(code))
                    .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
        }
    }

    private ApiFailure refusal(Exchange exchange, Response response) throws IOException {
        String text = response.peekBody(64 * 1024).string();
        JsonNode status = Json.readOrNull(text, JsonNode.class);
        String header = requireNonNullElse(response.header("Retry-After"), "");
        long seconds = header.matches("\\d{1,9}") ? Math.min(Long.parseLong(header), LONGEST_PAUSE.toSeconds()) : 0;
        var failure = new ApiFailure(
                action(exchange),
                response.code(),
                status != null && status.isObject() ? status : Json.object().put("message", Text.oneLine(text, 300)),
                Duration.ofSeconds(seconds));
        // A budget's Retry-After concerns its own pods; the server's concerns every call of the kind.
        if (failure.status() == 429
                && seconds > 0
                && failure.cause("DisruptionBudget").isEmpty()) {
            quietUntil.put(
                    kind(exchange), System.nanoTime() + failure.retryAfter().toNanos());
        }
        return failure;
    }

    private void obeyRetryAfter(Exchange exchange) {
        Long until = quietUntil.get(kind(exchange));
        long left = until == null ? 0 : until - System.nanoTime();
        if (left > 0) {
            JsonNode status = Json.object().put("message", "the API server is overloaded and asked for a pause");
            throw new ApiFailure(action(exchange), 429, status, Duration.ofNanos(left));
        }
    }

    private static String kind(Exchange exchange) {
        return exchange.verb() + " " + exchange.what();
    }

    private static String action(Exchange exchange) {
        return exchange.verb() + " " + exchange.target();
    }
}
