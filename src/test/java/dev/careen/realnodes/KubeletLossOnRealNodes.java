package dev.careen.realnodes;

import static dev.careen.maintenance.TestDrain.eventually;
import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Outages;
import dev.careen.sandbox.Pods;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Kubelets that stop and return, with the node lifecycle controller at its default settings. */
class KubeletLossOnRealNodes extends WithRealNodes {
    private static final String A_THEN_B = "{nodes: [real-a, real-b], surge: true}";
    private static final String QUEUED = "careen.dev/queued:PreferNoSchedule";
    private static final String CORDONED = "node.kubernetes.io/unschedulable:NoSchedule";
    private static final String UNREACHABLE = "node.kubernetes.io/unreachable";

    private List<String> taintsOf(String node) {
        return shop.getNode(node)
                .at("/spec/taints")
                .valueStream()
                .map(taint -> taint.path("key").asString() + ":"
                        + taint.path("effect").asString())
                .toList();
    }

    @Test
    void theNextDrainWaitsForAReleasedNodesKubelet() {
        server("web").on("b").create();
        shop.service("web");
        Outages outages = shop.outages("web");
        drain.start(A_THEN_B).reaches("Drained");

        cluster.node("a").killKubelet();
        drain.release("a").waitsOn("until its kubelet renews its Lease");

        assertThat(Pods.isReady(shop.getNode("a"))).as("it still reads Ready").isTrue();
        waitFor("the controller to notice", () -> {
            assertThat(shop.isCordoned("a")).isTrue();
            assertThat(shop.isCordoned("b")).isFalse();
            return !Pods.isReady(shop.getNode("a"));
        });

        cluster.node("a").startKubelet();

        eventually(() -> assertThat(shop.podsOn("b")).isEmpty());
        drain.reaches("Drained").release("b").reaches("Completed");
        assertThat(shop.isCordoned("a") || shop.isCordoned("b")).isFalse();
        assertThat(outages.count()).isZero();
    }

    @Test
    void theControllersTaintsAndCareensLeaveEachOtherAlone() {
        server("web").on("b").create();
        drain.start(A_THEN_B).reaches("Drained");
        eventually(() -> assertThat(taintsOf("a")).containsExactly(CORDONED));

        cluster.node("b").killKubelet();
        waitFor("the controller's taints", () -> taintsOf("b").contains(UNREACHABLE + ":NoExecute"));

        assertThat(taintsOf("b"))
                .containsExactlyInAnyOrder(QUEUED, UNREACHABLE + ":NoSchedule", UNREACHABLE + ":NoExecute");
        List<JsonNode> theirs = shop.getNode("b")
                .at("/spec/taints")
                .valueStream()
                .filter(taint -> taint.path("key").asString().equals(UNREACHABLE))
                .toList();
        drain.release("a").waitsOn("its stop is unconfirmed");
        assertThat(taintsOf("b")).doesNotContain(QUEUED);
        // Each has the time at which it was added, which must survive Careen's write of the list.
        assertThat(shop.getNode("b").at("/spec/taints")).containsAll(theirs);

        cluster.node("b").startKubelet();
        drain.reaches("Drained").release("b").reaches("Completed");
        eventually(() -> assertThat(List.of(taintsOf("a"), taintsOf("b"))).allMatch(List::isEmpty));
    }
}
