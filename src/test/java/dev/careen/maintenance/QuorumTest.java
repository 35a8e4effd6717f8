package dev.careen.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.SideBySide;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.Watch;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A StatefulSet keeps its majority through drains and rolls, on the real control plane. */
@NeedsControlPlane
class QuorumTest extends OnSharedSandbox {
    private final Map<String, Boolean> ready = new ConcurrentHashMap<>();
    private final List<Long> counts = new CopyOnWriteArrayList<>();

    private Watch countReadyMembers() {
        return shop.kube().watch(shop.path("pods"), (type, pod) -> {
            ready.put(Pods.uid(pod), !type.equals("DELETED") && Pods.isReady(pod));
            if (!type.equals("ADDED")) {
                counts.add(ready.values().stream().filter(each -> each).count());
            }
        });
    }

    @SideBySide
    void membersLeaveOneAtATimeAcrossMaintenances() {
        shop.nodes("c");
        shop.statefulSet("db")
                .on("a", "a", "b", "c", "c")
                .readyAfter(1)
                .podSpec(
                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [%s]}]}}]}}"
                                .formatted(shop.nodeName("c")))
                .create();
        try (Watch unused = countReadyMembers()) {
            drain.start("waitForReplacements: false");
            new TestDrain(careen, shop, drain.name() + "-b")
                    .apply("nodes: [%s]".formatted(nodes.get(1)))
                    .reaches("Drained");
            drain.reaches("Drained");
        }

        assertThat(Collections.min(counts)).isEqualTo(4);
    }

    @SideBySide
    void aRollWaitsForTheMemberThatWaitedForTheLastNode() {
        shop.nodes("c");
        shop.statefulSet("db")
                .on("a", "b", "c")
                .readyAfter(2)
                .podSpec(
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}]}}")
                .create();
        try (Watch unused = countReadyMembers()) {
            drain.start("{nodes: %s, accept: [NO_PLACE]}".formatted(nodes))
                    .nodesReach("DQ")
                    .release("a")
                    .waitsOn("counts as out until Pod")
                    .nodesReach("RD");
        }

        assertThat(Collections.min(counts)).isEqualTo(2);
    }
}
