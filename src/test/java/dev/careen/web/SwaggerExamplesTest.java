package dev.careen.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.careen.sandbox.DemoCluster;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.Request;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends what Swagger UI sends when a newcomer presses Execute on the demo, for every operation. */
@NeedsControlPlane
class SwaggerExamplesTest {
    /** These depend on each other or change the cluster, so they come last, in this order. */
    private static final List<String> STORY = List.of(
            "cordonNode",
            "uncordonNode",
            "cordonNodes",
            "uncordonNodes",
            "createMaintenance",
            "getMaintenance",
            "followMaintenance",
            "amendMaintenance",
            "approveNode",
            "retryNode",
            "reportMaintenance",
            "releaseNode",
            "deleteMaintenance",
            "collectPods",
            "forceDeletePod",
            "finalizeNamespace");

    /** Where an example could get a 2xx and still miss its point, a part of the answer that shows it did not. */
    private static final Map<String, String> PROOF = Map.ofEntries(
            Map.entry("planNode", "\"verdict\":\"BLOCKED\""),
            Map.entry("listNamespaceQuotas", "\"name\":\"compute\""),
            Map.entry("getTermination", "example.com/hold"),
            Map.entry("cordonNode", "\"changed\":true"),
            Map.entry("uncordonNode", "\"changed\":true"),
            Map.entry("cordonNodes", "\"changed\":true"),
            Map.entry("uncordonNodes", "\"changed\":true"),
            Map.entry("getMaintenance", "\"phase\":\"Drained\""),
            Map.entry("followMaintenance", "event: progress"),
            Map.entry("collectPods", "\"name\":\"report-"),
            Map.entry("forceDeletePod", "\"gone\":true"),
            Map.entry("finalizeNamespace", "\"finalized\":true"));

    /** The example's maintenance has no runbook and does not fail, so these can only say why they do nothing. */
    private static final Map<String, String> REFUSED =
            Map.of("approveNode", "NOT_AWAITING_APPROVAL", "retryNode", "NOT_FAILED");

    private static Sandbox sandbox;
    private static RunningCareen careen;
    private static JsonNode document;

    private record Operation(String method, String path, JsonNode definition) {
        String id() {
            return definition.path("operationId").asString();
        }
    }

    @BeforeAll
    static void startTheDemo() {
        sandbox = Sandbox.options().start();
        DemoCluster.createIn(sandbox);
        careen = RunningCareen.on(sandbox).start();
        document = careen.get("/v3/api-docs").ok();
    }

    @AfterAll
    static void stop() {
        if (careen != null) {
            careen.close();
        }
        if (sandbox != null) {
            sandbox.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> everyExampleWorks() {
        List<Operation> operations = document.path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> new Operation(method.getKey(), path.getKey(), method.getValue())))
                .sorted(comparing(operation -> STORY.indexOf(operation.id())))
                .toList();
        assertThat(operations).map(Operation::id).containsAll(STORY).containsAll(PROOF.keySet());
        return operations.stream().map(operation -> dynamicTest(operation.id(), () -> execute(operation)));
    }

    private static void execute(Operation operation) {
        Request request = careen.request(operation.method().toUpperCase(Locale.ROOT), addressOf(operation));
        operation
                .definition()
                .at("/requestBody/content")
                .propertyStream()
                .limit(1)
                .forEach(content -> {
                    JsonNode example = exampleOf(content.getValue());
                    assertThat(example.isMissingNode())
                            .as("%s lacks an example body", operation.id())
                            .isFalse();
                    request.body(
                            content.getKey(),
                            (example.isString() ? example.asString() : example.toString()).getBytes(UTF_8));
                });

        Reply reply = request.send();
        if (REFUSED.containsKey(operation.id())) {
            assertThat(reply.json().path("code").asString()).isEqualTo(REFUSED.get(operation.id()));
            return;
        }

        assertThat(operation.definition().path("responses").propertyNames())
                .as("%s answered %s", operation.id(), reply.text())
                .contains(Integer.toString(reply.status()));
        assertThat(reply.status()).as(operation.id()).isBetween(200, 299);
        assertThat(reply.text()).as(operation.id()).contains(PROOF.getOrDefault(operation.id(), ""));
    }

    private static String addressOf(Operation operation) {
        UriComponentsBuilder address = UriComponentsBuilder.fromPath(operation.path());
        for (JsonNode parameter : operation.definition().path("parameters")) {
            String name = parameter.path("name").asString();
            JsonNode example = exampleOf(parameter);
            if (example.isMissingNode()) {
                assertThat(parameter.path("required").asBoolean(false))
                        .as("%s lacks an example of %s", operation.id(), name)
                        .isFalse();
            } else if (parameter.path("in").asString().equals("path")) {
                address.uriVariables(Map.of(name, example.asString()));
            } else {
                address.queryParam(name, example.asString());
            }
        }
        return address.toUriString();
    }

    /** Missing where Swagger UI would make up a value, such as "string". */
    private static JsonNode exampleOf(JsonNode part) {
        if (part.has("example") || part.has("default")) {
            return part.has("example") ? part.path("example") : part.path("default");
        }
        if (part.has("$ref")) {
            return exampleOf(document.at(part.path("$ref").asString().substring(1)));
        }
        if (!part.has("properties")) {
            return part.has("schema") ? exampleOf(part.path("schema")) : part.path("example");
        }
        ObjectNode example = Json.object(Map.of());
        part.path("properties").forEachEntry((name, schema) -> example.set(name, exampleOf(schema)));
        return example.valueStream().filter(JsonNode::isMissingNode).findFirst().orElse(example);
    }
}
