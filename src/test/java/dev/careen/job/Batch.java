package dev.careen.job;

import static dev.careen.sandbox.Support.waitFor;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A namespace with two nodes, in which Jobs are made and read. */
final class Batch implements AutoCloseable {
    final Fixture fixture = Sandbox.shared().fixture("jobs");

    Batch() {
        fixture.nodes("a", "b");
    }

    /** A Job of Careen's, unless the spec, which is YAML without its outer braces, says otherwise. */
    void create(String name, String spec) {
        ObjectNode job = Json.object("""
                metadata: {name: %s}
                spec:
                  managedBy: careen.dev/jobs
                  template:
                    metadata: {labels: {app: %<s}}
                    spec:
                      restartPolicy: Never
                      nodeSelector: {%s: %s}
                      containers: [{name: main, image: sandbox.invalid/app}]
                """.formatted(name, Fixture.POOL, fixture.namespace()));
        fixture.kube().post(fixture.path("jobs"), Json.merge(job, "spec: {" + spec + "}"));
    }

    JsonNode awaitCondition(String job, String type) {
        return fixture.awaitStatus(
                fixture.path("jobs/" + job),
                status -> status.path("conditions")
                        .valueStream()
                        .anyMatch(each -> each.path("type").asString().equals(type)
                                && each.path("status").asString().equals("True")));
    }

    List<JsonNode> awaitRunning(String job, int count) {
        waitFor(count + " running pods of " + job, () -> fixture.readyPods(job) == count);
        return fixture.pods(job).stream().filter(Pods::isReady).toList();
    }

    String awaitEvent(String reason) {
        String events = fixture.path("events?fieldSelector=reason%3D" + reason);
        waitFor("the Event " + reason, () -> !fixture.kube().list(events).isEmpty());
        return fixture.kube().list(events).get(0).path("message").asString();
    }

    @Override
    public void close() {
        fixture.kube().delete(fixture.path("jobs"));
        fixture.close();
    }
}
