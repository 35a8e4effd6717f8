package dev.careen.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An admission webhook that the API server really calls, at a Service's loopback ClusterIP. By default it validates the
 * creation of pods in the fixture's namespace, fails closed, and admits. While no pod of its app is ready, calls fail.
 */
public final class Webhook {
    private static final String PROBE = "webhook-probe";

    private final Fixture fixture;
    private final String app;
    private final Credential authority;
    private final ObjectNode definition;
    private final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    private String kind = "Validating";
    private volatile Map<String, ?> verdict = Map.of("allowed", true);
    private volatile boolean probed;

    Webhook(Fixture fixture, String app, Credential authority) {
        this.fixture = fixture;
        this.app = app;
        this.authority = authority;
        this.definition = Json.object("""
                name: %1$s.%2$s.example.com
                admissionReviewVersions: [v1]
                sideEffects: None
                failurePolicy: Fail
                namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "%2$s"}}
                """.formatted(app, fixture.namespace()));
        covering("pods");
    }

    public Webhook failOpen() {
        return with("failurePolicy: Ignore");
    }

    public Webhook mutating() {
        kind = "Mutating";
        return this;
    }

    /** The core resources on whose creation it is called, such as {@code pods/eviction}. */
    public Webhook covering(String... resources) {
        return with("rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: %s}]"
                .formatted(Json.of(List.of(resources))));
    }

    /** Merges a fragment into the webhook's definition, such as an {@code objectSelector}. */
    public Webhook with(Object fragment) {
        Json.merge(definition, fragment);
        return this;
    }

    /** Denies every request from now on. */
    public Webhook deny(int code, String message) {
        verdict = Map.of("allowed", false, "status", Map.of("code", code, "message", message));
        return this;
    }

    public Webhook allow() {
        verdict = Map.of("allowed", true);
        return this;
    }

    /** The name of its configuration. */
    public String configuration() {
        return app + "." + fixture.namespace();
    }

    /** The admission requests received so far. */
    public List<JsonNode> requests() {
        return List.copyOf(requests);
    }

    /** Starts serving, and returns when the API server has put it in force. */
    public Webhook create() {
        int port = serve(fixture.service(app).at("/spec/clusterIP").asString());
        fixture.kube()
                .patch(fixture.path("services/" + app), "spec: {ports: [{port: %d, targetPort: 80}]}".formatted(port));
        with("clientConfig: {service: {namespace: '%s', name: '%s', port: %d}, caBundle: '%s'}"
                .formatted(fixture.namespace(), app, port, Credential.base64(authority.certificatePem())));

        // The real rules may match nothing that can be tried, so a second entry shows when the configuration is loaded.
        ObjectNode probe = Json.merge(definition.deepCopy(), """
                name: probe.example.com
                namespaceSelector: null
                matchConditions: null
                objectSelector: {matchLabels: {%s: "%s"}}
                rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [podtemplates]}]
                """.formatted(PROBE, fixture.namespace()));
        configure(List.of(definition, probe));
        String trial = """
                metadata: {name: %1$s, labels: {%1$s: "%2$s"}}
                template: {spec: {containers: [{name: main, image: none}]}}
                """.formatted(PROBE, fixture.namespace());
        Support.waitFor("webhook " + configuration(), () -> {
            fixture.kube().call("POST", fixture.path("podtemplates?dryRun=All"), trial);
            return probed;
        });
        configure(List.of(definition));
        return this;
    }

    private void configure(List<ObjectNode> webhooks) {
        fixture.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: %sWebhookConfiguration
                metadata: {name: "%s"}
                webhooks: %s
                """.formatted(kind, configuration(), Json.of(webhooks)));
    }

    /** Takes any free port, since two sandboxes may hand out the same ClusterIP. */
    private int serve(String clusterIp) {
        InetSocketAddress address = new InetSocketAddress(clusterIp, 0);
        if (!address.getAddress().isLoopbackAddress()) {
            throw new IllegalStateException(clusterIp + " is not on loopback");
        }
        HttpsServer server;
        try {
            server = HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw Support.unavailable("this system cannot listen on " + clusterIp + ": " + e.getMessage());
        }
        String host = app + "." + fixture.namespace() + ".svc";
        ExecutorService threads = Executors.newCachedThreadPool(Support::daemon);
        server.setHttpsConfigurator(
                new HttpsConfigurator(authority.issue("CN=webhook", host).serving()));
        server.setExecutor(threads);
        server.createContext("/", this::review);
        server.start();
        fixture.onClose(() -> {
            server.stop(0);
            threads.shutdown();
        });
        return server.getAddress().getPort();
    }

    private void review(HttpExchange exchange) throws IOException {
        try (exchange) {
            ObjectNode review =
                    (ObjectNode) Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            JsonNode request = review.remove("request");
            if (request.path("name").asString("").equals(PROBE)) {
                probed = true;
            } else {
                requests.add(request);
            }
            review.set("response", Json.object(verdict).set("uid", request.path("uid")));
            byte[] body = review.toString().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(fixture.readyPods(app) > 0 ? 200 : 503, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
