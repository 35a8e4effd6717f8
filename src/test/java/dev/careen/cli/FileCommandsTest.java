package dev.careen.cli;

import static dev.careen.cli.CommandLineRuns.careen;
import static dev.careen.cli.CommandLineRuns.onTerminal;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.admission.WebhookSource;
import dev.careen.kube.meta.Kind;
import dev.careen.plan.simulation.Planner;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Result;
import dev.careen.util.yaml.Document;
import dev.careen.util.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import tools.jackson.databind.JsonNode;

/** The commands that need no cluster, on files. Node a runs a pod that nothing brings back, and node b none. */
class FileCommandsTest {
    @TempDir
    Path directory;

    private final List<JsonNode> objects = new ArrayList<>(List.of(node("a"), node("b"), pod("debug", "a")));

    private static JsonNode node(String name) {
        return Json.of("""
                {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {pool: blue}},
                 status: {allocatable: {cpu: "4", memory: 8Gi, pods: "10"}, conditions: [{type: Ready, status: "True"}]}}
                """.formatted(name));
    }

    private static JsonNode pod(String name, String node) {
        return Json.merge(
                Json.object(
                        "{apiVersion: v1, kind: Pod, spec: {nodeName: %s}, status: {phase: Running}}".formatted(node)),
                Map.of("metadata", Map.of("namespace", "shop", "name", name, "uid", name)));
    }

    private JsonNode list() {
        return Json.of(Map.of("apiVersion", "v1", "kind", "List", "items", objects));
    }

    private Path file(String text) throws IOException {
        return file(text.getBytes(UTF_8));
    }

    private Path file(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(directory, "cluster", ".txt"), content);
    }

    private Path export() throws IOException {
        return file(list().toString());
    }

    /** An empty list of each kind, which says that the cluster has none. */
    private Path nothingElse() throws IOException {
        return file(Stream.concat(
                        Planner.KINDS.stream().map(Kind::resource),
                        Stream.of(WebhookSource.MUTATING, WebhookSource.VALIDATING))
                .map(kind -> "{apiVersion: %s, kind: %sList, items: []}".formatted(kind.apiVersion(), kind.kind()))
                .collect(joining("\n---\n")));
    }

    @Test
    void theExitCodeIsTheVerdictAndAKindThatTheFileLacksIsUnknown() throws IOException {
        Result partial = careen("plan", "a", "--force", "-f", export());

        assertThat(careen("plan", "a", "-f", export()).exitCode()).isEqualTo(4);
        assertThat(partial.exitCode()).isEqualTo(3);
        assertThat(partial.out())
                .contains("UNMODELLED", "poddisruptionbudgets.policy", "validatingwebhookconfigurations");
        assertThat(careen("plan", "node/a", "--force", "-f", export(), "-f", nothingElse())
                        .ok())
                .startsWith("SAFE");
    }

    @Test
    void everyWayToSaveAFileGivesTheSamePlan() throws IOException {
        var yaml = new YamlWriter();
        String documents = objects.stream().map(yaml::write).collect(joining("---\n", "# prod\n---\n", "---\n"));
        Result expected = careen("plan", "a", "-o", "json", "-f", export());

        assertThat(Json.of(expected.out()).path("verdict").asString()).isEqualTo("BLOCKED");
        for (Path saved : List.of(
                file(yaml.write(list())),
                file(documents),
                file("\uFEFF" + documents.replace("\n", "\r\n")),
                file(("\uFEFF" + list().toPrettyString()).getBytes(UTF_16LE)),
                file(objects.stream().map(JsonNode::toString).collect(joining("\n"))),
                file(Json.of(objects).toString()))) {
            assertThat(careen("plan", "a", "-o", "json", "-f", saved)).isEqualTo(expected);
        }
        assertThat(Json.of(careen("plan", "a", "-o", "yaml", "-f", export()).out()))
                .isEqualTo(Json.of(expected.out()));
    }

    @Test
    void aFileMayBeLargerThanARequestsBody() throws IOException {
        objects.add(Json.of(Map.of(
                "apiVersion",
                "example.com/v1",
                "kind",
                "Large",
                "metadata",
                Map.of("name", "large"),
                "spec",
                new int[Document.MOST_TOKENS])));

        assertThat(careen("plan", "b", "-f", export()).ok()).startsWith("SAFE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                    | is empty
            NAME STATUS                                           | has no apiVersion and kind
            'apiVersion: v1;items: []'                            | may be cut short
            'kind: [List'                                         | cannot be read at line 1
            'kind: List;items: [];kind: List;items: []'           | put a line with --- between them
            '{apiVersion: v1, kind: List, items: [{kind: Pod}]}'  | item 1 is a Pod without metadata.name
            '{apiVersion: v1, kind: Node, metadata: {name: a}}'   | cannot see pods
            '{apiVersion: v1, kind: node, metadata: {name: a}}'   | "node", which is misspelt
            '{apiVersion: v1, kind: Node., metadata: {name: a}}'  | "Node.", which is misspelt
            '{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: lots}}}' | Node a cannot be read
            """)
    void aBadFileIsRefusedInOneLine(String text, String cause) throws IOException {
        Result result = careen("check", "-f", file(text.replace(';', '\n')));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(cause).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan                                   | 2 | NODE: name the nodes
            plan a -l pool=blue                    | 2 | NODE: name the nodes
            plan a --surg                          | 2 | --surge
            plan a --timeout=soon                  | 2 | --timeout: "soon" is not a duration
            plan a --max-unavailable=0             | 2 | --max-unavailable: must be
            plan a --accept=EVERYTHING             | 2 | LOCAL_DATA
            plan a --window-start=25:00 --window-end=01:00 | 2 | --window-start
            plan a --except=LOCAL_DATA             | 2 | like LOCAL_DATA:shop
            plan a --except=DATA:shop              | 2 | DATA is not one of
            plan a --except=LOCAL_DATA:Shop        | 2 | --except: must be a namespace
            plan a --context=prod                  | 2 | --filename: cannot go with
            plan a -o xml                          | 2 | JSON
            plan -l pool(                          | 2 | --selector:
            what-if a                              | 2 | either this or --lose
            what-if --lose a --add=2               | 2 | --add-like: must name a node
            plan absent                            | 1 | no node absent. kubectl get nodes lists them
            plan -l pool=red                       | 1 | matches no node
            plan a -f absent.yaml                  | 1 | cannot read absent.yaml: no such file
            check --baseline=pom.xml               | 1 | pom.xml
            check --junit=absent/report.xml        | 1 | cannot write absent/report.xml
            """)
    void anErrorNamesItsCause(String command, int code, String cause) throws IOException {
        Result result = careen((Object[]) (command + " -f " + export()).split(" "));

        assertThat(result.exitCode()).as(result.err()).isEqualTo(code);
        assertThat(result.err()).contains(cause).doesNotContain("\tat ", "Exception");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aBaselineHidesAKnownCauseWhereverItMovesAndNothingElse() throws IOException {
        Path baseline = directory.resolve("baseline.json");
        careen("check", "-f", export(), "--write-baseline", baseline).ok();

        objects.set(2, pod("debug", "b"));
        assertThat(careen("check", "-f", export(), "--baseline", baseline).ok())
                .contains("2 safe", "The baseline hides");

        objects.add(pod("another", "b"));
        Result worse = careen("check", "-f", export(), "--baseline", baseline);
        assertThat(worse.exitCode()).isEqualTo(4);
        assertThat(worse.out()).contains("shop/another").doesNotContain("shop/debug");

        objects.remove(3);
        Files.writeString(baseline, Files.readString(baseline).replace("BLOCKER", "WARNING"));
        assertThat(careen("check", "-f", export(), "--baseline", baseline).exitCode())
                .as("a warning that became a blocker")
                .isEqualTo(4);
    }

    @Test
    void textFromTheClusterStaysTextInXmlAndOnATerminal() throws Exception {
        objects.set(2, pod("</failure>&\u001b[2J@|red x|@\uFFFF", "a"));
        Path report = directory.resolve("report.xml");

        Result result = onTerminal("check", "--details", "-f", export(), "--junit", report);

        assertThat(result.out())
                .startsWith("\u001b[1;31mBLOCKED\u001b[0m")
                .contains("@|red x|@")
                .doesNotContain("\u001b[2J");
        assertThat(careen("check", "-f", export()).out()).startsWith("BLOCKED").doesNotContain("\u001b");
        Element suite = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(report.toFile())
                .getDocumentElement();
        assertThat(suite.getAttribute("tests") + " " + suite.getAttribute("failures"))
                .isEqualTo("2 1");
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .contains("UNMANAGED_POD", "</failure>&");
    }

    @Test
    void whatIfReadsAFileToo() throws IOException {
        Result result = careen("what-if", "--lose", "-l", "pool=blue", "--add-like=b", "-o", "json", "-f", export());

        assertThat(result.exitCode()).isEqualTo(4);
        assertThat(Json.of(result.out()).path("nodes").toString()).isEqualTo("[\"a\",\"b\"]");
    }
}
