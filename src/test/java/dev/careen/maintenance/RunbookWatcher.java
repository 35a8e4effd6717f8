package dev.careen.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Marks;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.SimulatedHosts;
import dev.careen.sandbox.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Gives a fixture a runbook, plays its hosts, and notes independently of Careen whether a step ran twice or a node came back unserviced. */
final class RunbookWatcher implements AutoCloseable {
    private final Fixture shop;
    private final SimulatedHosts hosts;
    private final Watch nodes;
    private final Map<String, String> firstBootIds = new ConcurrentHashMap<>();
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private final List<String> violations = new CopyOnWriteArrayList<>();
    private volatile boolean mayReturn;

    RunbookWatcher(Fixture shop) {
        this.shop = shop;
        this.hosts = new SimulatedHosts(shop.kube(), shop.namespace() + "-", Duration.ofMillis(300));
        this.nodes = shop.kube().watch("/api/v1/nodes?labelSelector=" + shop.selector(), (type, node) -> see(node));
        shop.apply("""
                apiVersion: careen.dev/v1
                kind: Runbook
                metadata: {name: %s}
                spec:
                  drained: [{name: upgrade, job: {image: tools}}, {name: reboot, reboot: {}}]
                  after: [{name: verify, condition: {cel: "object.status.nodeInfo.kernelVersion == '6.12.2'"}}]
                """.formatted(shop.namespace()));
    }

    private void see(JsonNode node) {
        String name = Json.name(node);
        String bootId = node.at("/status/nodeInfo/bootID").asString();
        firstBootIds.putIfAbsent(name, bootId);
        if (node.at("/metadata/annotations").has(Marks.HOLD)) {
            held.add(name);
        } else if (held.remove(name) && !mayReturn && bootId.equals(firstBootIds.get(name))) {
            violations.add(name + " was returned without a reboot");
        }
    }

    /** A release by hand, or cancelling, returns a node as it is. */
    void allowUnservicedReturns() {
        mayReturn = true;
    }

    void assertNoStepRanTwice() {
        assertThat(violations).isEmpty();
        assertThat(hosts.runs()).doesNotHaveDuplicates();
    }

    void assertServiced(List<String> chosen, JsonNode report) {
        assertThat(hosts.runs())
                .containsExactlyInAnyOrderElementsOf(chosen.stream()
                        .map(shop::nodeName)
                        .flatMap(node -> Stream.of("upgrade " + node, "reboot " + node))
                        .toList());
        assertThat(report.findValuesAsString("state"))
                .hasSize(3 * chosen.size())
                .containsOnly("Succeeded");
    }

    @Override
    public void close() {
        nodes.close();
        hosts.close();
    }
}
