package dev.careen.kube.cache;

import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.tomakehurst.wiremock.client.MappingBuilder;
import dev.careen.MockApi;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.ViewUnavailable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ClusterViewTest {
    @RegisterExtension
    final MockApi server = new MockApi();

    private ClusterView view;

    @BeforeEach
    void connect(@TempDir Path directory) {
        view = new ClusterView(server.api(directory), MockApi.settings(""), new SimpleMeterRegistry());
        view.require(Node.KIND);
    }

    @AfterEach
    void stop() {
        view.stop();
    }

    private static MappingBuilder list() {
        return get(urlPathEqualTo("/api/v1/nodes")).withQueryParam("watch", absent());
    }

    private static MappingBuilder watchFrom(int version) {
        return get(urlPathEqualTo("/api/v1/nodes")).withQueryParam("resourceVersion", equalTo("" + version));
    }

    private static String node(String name, int version) {
        return "{\"metadata\": {\"name\": \"%s\", \"resourceVersion\": \"%d\"}, \"fromANewerServer\": {\"x\": [1]}}"
                .formatted(name, version);
    }

    private static String page(int version, String next, String... nodes) {
        return "{\"metadata\": {\"resourceVersion\": \"%d\", \"continue\": \"%s\"}, \"items\": [%s]}"
                .formatted(version, next, String.join(",", nodes));
    }

    private static String event(String type, String object) {
        return "{\"type\": \"%s\", \"object\": %s}\n".formatted(type, object);
    }

    private List<String> names() {
        return view.snapshot().of(Node.KIND).all().stream().map(Node::name).toList();
    }

    @Test
    void pagesThenWatchesAndResumesFromABookmark() {
        server.stubFor(list().withQueryParam("continue", absent()).willReturn(ok(page(5, "more", node("a", 1)))));
        server.stubFor(list().withQueryParam("continue", equalTo("more")).willReturn(ok(page(5, "", node("b", 2)))));
        server.stubFor(watchFrom(5).willReturn(ok(event("DELETED", node("a", 6)) + event("BOOKMARK", node("", 9)))));
        server.stubFor(watchFrom(9).willReturn(ok(event("ADDED", node("c", 10)))));

        view.start();

        await().untilAsserted(() -> assertThat(names()).containsExactly("b", "c"));
    }

    @Test
    void listsAgainWhenItsVersionHasExpired() {
        server.stubFor(list().inScenario("s")
                .whenScenarioStateIs("Started")
                .willSetStateTo("later")
                .willReturn(ok(page(5, "", node("a", 1)))));
        server.stubFor(list().inScenario("s").whenScenarioStateIs("later").willReturn(ok(page(20, "", node("b", 15)))));
        server.stubFor(watchFrom(5).willReturn(ok(event("ERROR", "{\"code\": 410}"))));

        view.start();

        await().untilAsserted(() -> assertThat(names()).containsExactly("b"));
    }

    @Test
    void aForbiddenKindIsUnknownAndHoldsUpNothing() {
        server.stubFor(list().willReturn(status(403).withBody("{\"message\": \"RBAC says no\"}")));

        view.start();

        await().until(view::isFresh);
        assertThatThrownBy(() -> view.current().known(Node.KIND))
                .hasMessageContaining("cannot list nodes: RBAC says no");
    }

    @Test
    void goesStaleWhileItCannotWatch() {
        server.stubFor(list().willReturn(ok(page(5, "", node("a", 1)))));
        server.stubFor(watchFrom(5).willReturn(status(503)));

        view.start();

        await().until(() -> view.wasFilled() && !view.isFresh());
        assertThatThrownBy(view::current).isInstanceOf(ViewUnavailable.class).hasMessageContaining("stale");
        assertThat(names()).containsExactly("a");
    }
}
