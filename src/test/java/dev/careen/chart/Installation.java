package dev.careen.chart;

import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.Launch;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.SandboxOptions;
import dev.careen.sandbox.Support;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The chart, installed by real helm under restricted Pod Security into a sandbox that has never seen the CRD. */
final class Installation implements AutoCloseable {
    static final String CHART = "helm/careen";
    static final String NAMESPACE = "/api/v1/namespaces/" + Sandbox.NAMESPACE;
    static final String MAINTENANCES = "/apis/careen.dev/v1/maintenances";

    final Sandbox sandbox;
    final Kube kube;

    Installation(SandboxOptions options) {
        sandbox = options.crds(false).start();
        kube = sandbox.kube();
        kube.patch(NAMESPACE, "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
    }

    /** Installs or upgrades. Alice is always an operator, and Bob a viewer. */
    void apply(String values) throws IOException {
        JsonNode all = Json.merge(
                Json.object("access: {operators: [{kind: User, name: alice}], viewers: [{kind: User, name: bob}]}"),
                values);
        Path file = Files.writeString(sandbox.directory().resolve("values.json"), all.toString());
        sandbox.helm("upgrade", "--install", "careen", CHART, "-n", Sandbox.NAMESPACE, "-f", file.toString())
                .ok();
    }

    String token() {
        return sandbox.serviceAccountToken(Sandbox.NAMESPACE, "careen");
    }

    /** Stands in for the chart's pod: its account's rights alone, and its settings, with /etc/careen moved here. */
    Launch pod() throws IOException {
        String settings = kube.get(NAMESPACE + "/configmaps/careen-settings")
                .at("/data/application.yaml")
                .asString()
                .replace("/etc/careen", sandbox.directory().toString());
        Path file = Files.writeString(sandbox.directory().resolve("application.yaml"), settings);
        return RunningCareen.using(sandbox.kubeconfig(token()))
                .without("--careen.namespace")
                .with("--spring.config.additional-location=file:" + file);
    }

    /** Waits for this many ready pods of one of the chart's components, and returns them. */
    List<JsonNode> awaitPods(String component, int count) {
        Support.waitFor(
                count + " pods of " + component, () -> readyPods(component).size() == count);
        return readyPods(component);
    }

    @Override
    public void close() {
        sandbox.close();
    }

    private List<JsonNode> readyPods(String component) {
        return kube.list(NAMESPACE + "/pods?labelSelector=app.kubernetes.io/component%3D" + component).stream()
                .filter(Pods::isReady)
                .toList();
    }
}
