package dev.careen.benchmark.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Writes a {@link ProductionCluster} straight to a sandbox's etcd, since the API server would take many minutes over it. */
public final class StoredCluster {
    /** The most that etcd takes in one transaction. */
    private static final int BATCH = 128;

    private final URI transactions;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Object> puts = new ArrayList<>();

    private StoredCluster(Sandbox sandbox) {
        this.transactions = sandbox.etcd().resolve("/v3/kv/txn");
    }

    public static void build(Sandbox sandbox, int nodes) {
        var store = new StoredCluster(sandbox);
        sandbox.stopApiServer();
        ProductionCluster.generate(nodes, store::put);
        store.flush();
        sandbox.startApiServer();
    }

    private void put(JsonNode object) {
        String kind = object.path("kind").asString();
        String collection = switch (kind) {
            case "Node" -> "minions";
            case "Service" -> "services/specs";
            default -> kind.toLowerCase(Locale.ROOT) + "s";
        };
        String key = "/registry/%s/%s"
                .formatted(
                        collection,
                        ObjectMeta.key(object.at("/metadata/namespace").asString(""), Json.name(object)));
        puts.add(Map.of(
                "requestPut",
                Map.of("key", key.getBytes(UTF_8), "value", object.toString().getBytes(UTF_8))));
        if (puts.size() == BATCH) {
            flush();
        }
    }

    private void flush() {
        var request = HttpRequest.newBuilder(transactions)
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.of(Map.of("success", puts)).toString()));
        HttpResponse<String> answer = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        puts.clear();
    }
}
