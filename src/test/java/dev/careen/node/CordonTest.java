package dev.careen.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.SideBySide;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.databind.JsonNode;

@NeedsControlPlane
class CordonTest {
    private final RunningCareen careen = RunningCareen.shared();
    private final Fixture pool = Sandbox.shared().fixture("cordon");
    private final List<String> nodes = pool.nodes("a", "b", "c");
    private final String a = "nodes/" + nodes.get(0);

    @AfterEach
    void close() {
        pool.close();
    }

    @SideBySide
    void recordsWhoAndWhyAndThenWritesNothingMore() {
        JsonNode node =
                careen.post(a + "/cordon", Map.of("reason", "disk é\nswap")).ok();
        JsonNode stored = pool.getNode("a");

        assertThat(node.path("changed").asBoolean()).isTrue();
        assertThat(node.at("/cordon/by").asString()).isEqualTo("admin");
        assertThat(careen.get(a).ok().at("/cordon/reason").asString()).isEqualTo("disk é\nswap");
        assertThat(careen.post(a + "/cordon", "reason: other").ok().path("cordon"))
                .isEqualTo(node.path("cordon"));
        assertThat(pool.getNode("a").at("/metadata/annotations/careen.dev~1cordon"))
                .isEqualTo(stored.at("/metadata/annotations/careen.dev~1cordon"));

        careen.post(a + "/uncordon").ok();
        assertThat(pool.isCordoned("a")).isFalse();
        assertThat(pool.getNode("a").at("/metadata/annotations").toString()).doesNotContain("careen");
    }

    @SideBySide
    void aDryRunChangesNothing() {
        assertThat(careen.post(a + "/cordon?dryRun=true").ok().path("changed").asBoolean())
                .isTrue();

        assertThat(pool.isCordoned("a")).isFalse();
    }

    @SideBySide
    void aRecordThatALaterCordonMadeStaleIsNotShown() {
        careen.post(a + "/cordon", "reason: old").ok();

        pool.setCordoned("a", false);
        pool.setCordoned("a", true);

        await().untilAsserted(() -> assertThat(careen.get(a).text()).contains("\"cordoned\":true", "\"cordon\":null"));
    }

    @SideBySide
    void oneFailureDoesNotStopTheOthers() {
        List<JsonNode> items = careen.post("cordon", Map.of("nodes", List.of(nodes.get(1), "absent")))
                .items();

        assertThat(items)
                .extracting(item -> item.at("/error/code").asString(""))
                .containsExactly("NOT_FOUND", "");
        assertThat(careen.post("cordon", Map.of("labelSelector", pool.selector()))
                        .items())
                .extracting(item -> item.path("changed").asBoolean())
                .containsExactly(true, false, true);
    }

    @SideBySide
    void pagesInOrder() {
        String query = "nodes?limit=2&labelSelector=" + pool.selector();
        await().until(() -> careen.get(query).ok().has("continue"));

        JsonNode first = careen.get(query).ok();
        JsonNode second = careen.get(
                        query + "&continue=" + first.path("continue").asString())
                .ok();

        assertThat(Stream.of(first, second)
                        .flatMap(page -> page.path("items").valueStream())
                        .map(item -> item.path("name").asString()))
                .isEqualTo(nodes);
        assertThat(second.has("continue")).isFalse();
    }
}
