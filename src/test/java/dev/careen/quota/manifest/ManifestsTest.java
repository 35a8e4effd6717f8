package dev.careen.quota.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.careen.kube.model.pod.PodSpec;
import dev.careen.sandbox.Json;
import dev.careen.util.InvalidInput;
import dev.careen.util.yaml.YamlDocuments;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestsTest {
    private static final String POD = """
            apiVersion: v1
            kind: Pod
            metadata:
              name: web # café
            spec:
              containers:
                - name: main
                  resources:
                    requests: {cpu: 0.5, memory: 129e6}
            """;
    private static final String JSON = Json.of(POD).toPrettyString();

    static Stream<Arguments> spellings() {
        String anchored = """
                x: &small {cpu: 9, memory: 129000000}
                apiVersion: v1
                kind: Pod
                metadata: {name: &name web}
                spec: {containers: [{name: *name, resources: {requests: {cpu: .5, <<: [*small], gpu: ~}}}]}
                """;
        String exported = POD.replace("  name: web", "  creationTimestamp: never\n  resourceVersion: x\n  name: web")
                + "status: {startTime: never, phase: Failed}\n";
        return Stream.of(
                arguments("plain", POD.getBytes(UTF_8)),
                arguments("helm", ("---\n# Source: a.yaml\n---\n\n---\n" + POD + "...\n---\nnull\n").getBytes(UTF_8)),
                arguments("CRLF and a BOM", ("\uFEFF" + POD.replace("\n", "\r\n")).getBytes(UTF_8)),
                arguments("joined files with BOMs", ("\uFEFF# one\n---\n\uFEFF" + POD).getBytes(UTF_8)),
                arguments("UTF-16LE", ("\uFEFF" + POD).getBytes(UTF_16LE)),
                arguments("UTF-16BE JSON", ("\uFEFF" + JSON).getBytes(UTF_16BE)),
                arguments("JSON with tabs", JSON.replace("  ", "\t").getBytes(UTF_8)),
                arguments("JSON twice", (JSON + "\n" + JSON).getBytes(UTF_8)),
                arguments("a JSON array", ("[" + JSON + "]").getBytes(UTF_8)),
                arguments("a List", ("{kind: List, items: [" + JSON + "]}").getBytes(UTF_8)),
                arguments(
                        "a PodList",
                        ("{apiVersion: v1, kind: PodList, items: ["
                                        + Json.object(POD).without(List.of("kind", "apiVersion")) + "]}")
                                .getBytes(UTF_8)),
                arguments(
                        "emoji across buffers",
                        ("#" + "\uD83D\uDE00".repeat(200_000) + "\n# " + "\uD83D\uDE00".repeat(400_000) + "\n" + POD)
                                .getBytes(UTF_8)),
                arguments("anchors and merges", anchored.getBytes(UTF_8)),
                arguments("a repeated key", ("kind: Service\n" + POD).getBytes(UTF_8)),
                arguments("an export", exported.getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("spellings")
    void readsTheSamePodHoweverItIsWritten(String name, byte[] body) {
        assertThat(Manifests.read(body, "shop")).singleElement().satisfies(pod -> {
            assertThat(pod).hasToString("Pod web");
            assertThat(PodSpec.from(pod.spec()).compute().requests().sorted().values())
                    .map(amount -> amount.value().toPlainString())
                    .containsExactly("0.5", "129000000");
            assertThat(pod.json().has("status")).isFalse();
        });
    }

    @ParameterizedTest
    @CsvSource({
        "010, 8",
        "0x1F, 31",
        "1_000, 1000",
        "09, 9",
        "0.1234567891, 0.1234567891",
        "'\"010\"', 010",
        "1Gi, 1Gi",
        "yes, true",
        "!!str 010, 010"
    })
    void typesUnquotedScalarsAsKubectlDoes(String written, String read) {
        assertThat(YamlDocuments.in("a: " + written).get(0).tree().path("a").asString())
                .isEqualTo(read);
    }

    @Test
    void leavesOutWhatAPostedWorkloadWouldItselfCreate() {
        String owned = POD.replace(
                "  name: web",
                "  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, controller: true}]\n  name: web");
        String job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: " + JSON + "}}";

        assertThat(read(owned + job)).map(Manifest::toString).containsExactly("Job j");
        assertThat(read(owned)).hasSize(1);
    }

    @Test
    void objectsWhoseNamesAreGeneratedAreAllNew() {
        String generated = "---\n" + POD.replace("name: web", "generateName: web-");

        assertThat(read(generated + generated)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cpu: 0.5 | cpu: lots | spec.containers[0].resources.requests.cpu: "lots" is not a quantity
            cpu: 0.5 | cpu: -1 | requests.cpu: must not be negative
            cpu: 0.5 | cpu: [1] | requests.cpu: must be a quantity
            129e6} | 2Gi}\\n        limits: {memory: 1Gi} | requests.memory: is above its limit of 1Gi
            containers: | resources: {limits: {cpu: 100m}}\\n  containers: | spec.resources: the containers request 500m of cpu
            requests: | request: | resources.request: is not a known field
            containers: | container: | spec.containers: is required
            - name: main | - nome: main | spec.containers[0].name: is required
            kind: Pod | kind: pod | kind: must be spelled Pod
            kind: Pod | kind: Deployment | apiVersion: must be apps/v1
            kind: Pod | sort: Pod | kind: is required
            name: web | nome: web | metadata.name: is required
            name: web | name: {{ .Name }} | render it first
            name: web | name: *missing | the alias *missing has no complete anchor
            name: web | name: &self [*self] | the alias *self has no complete anchor
            name: web | name: "web | cannot be read at line
            """)
    void aBadManifestNamesItsDocumentAndField(String right, String wrong, String complaint) {
        InvalidInput problem =
                refusal((POD + "---\n" + POD.replace(right, wrong.replace("\\n", "\n"))).getBytes(UTF_8));

        assertThat(problem.getMessage()).contains("document 2", complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: "3" | spec.replicas: must be a whole number
            replicas: 1.5 | spec.replicas: must be a whole number
            replicas: 3000000000 | spec.replicas: must be a whole number
            strategy: {type: Rolling} | spec.strategy.type: must be one of RollingUpdate, Recreate
            strategy: {rollingUpdate: {maxSurge: many}} | maxSurge: must be a whole number, or a percentage
            """)
    void aBadWorkloadIsNamedWithItsLine(String field, String complaint) {
        String deployment =
                "\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {%s, template: %s}}";

        assertThat(refusal(deployment.formatted(field, JSON).getBytes(UTF_8)).getMessage())
                .contains("document 1 (Deployment web, from line 2)", complaint);
    }

    static Stream<Arguments> excesses() {
        var laughs = new StringBuilder("a0: &a0 [x, x]\n");
        var ladder = new StringBuilder("a0: &a0 x\n");
        for (int i = 1; i < 40; i++) {
            laughs.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
            ladder.append("a%d: &a%1$d [[[[*a%d]]]]\n".formatted(i, i - 1));
        }
        return Stream.of(
                arguments("".getBytes(UTF_8), "holds no manifests"),
                arguments("# only a comment\n---\n".getBytes(UTF_8), "holds no manifests"),
                arguments("Error: no such chart".getBytes(UTF_8), "kind: is required"),
                arguments("just words".getBytes(UTF_8), "must be a Kubernetes object"),
                arguments(POD.getBytes(ISO_8859_1), "save it as UTF-8"),
                arguments(laughs.toString().getBytes(UTF_8), "over 2000000 tokens"),
                arguments(ladder.toString().getBytes(UTF_8), "over 100 levels"),
                arguments(("a: " + "[".repeat(100_000)).getBytes(UTF_8), "over 100 levels"),
                arguments("[".repeat(100_000).getBytes(UTF_8), "nesting depth"),
                arguments(("[" + "1,".repeat(2_000_000) + "1]").getBytes(UTF_8), "Token count"),
                arguments(
                        "---\n{apiVersion: v1, kind: Secret, metadata: {name: a}}\n"
                                .repeat(10_001)
                                .getBytes(UTF_8),
                        "limit of 10000"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("excesses")
    void refusesWhatIsNoManifestOrBeyondALimit(byte[] body, String complaint) {
        assertThat(refusal(body).getMessage()).contains(complaint);
    }

    private static List<Manifest> read(String text) {
        return Manifests.read(text.getBytes(UTF_8), "shop");
    }

    private static InvalidInput refusal(byte[] body) {
        InvalidInput problem = catchThrowableOfType(InvalidInput.class, () -> Manifests.read(body, "shop"));
        assertThat(problem).isNotNull();
        return problem;
    }
}
