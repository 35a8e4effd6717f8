package dev.careen.drain.scheduler.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeResourcesCacheTest {
    private final NodeResourcesCache nodeResources = new NodeResourcesCache();
    private final TestCluster sketch = new TestCluster();

    private static String requests(String amounts) {
        return "spec: {containers: [{name: main, resources: {requests: {%s}}}]}".formatted(amounts);
    }

    private String lackingOnB(String wanted) {
        Snapshot cluster = sketch.pod("new", 'a', requests(wanted)).cluster();
        Node node = cluster.of(Node.KIND).find("b").orElseThrow();
        Pod pod = cluster.of(Pod.KIND).by(Pod.BY_NODE, "a").get(0);
        return nodeResources.on(node, cluster.of(Pod.KIND)).lacking(ResourceRequests.of(pod));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            an exact fit             | cpu: 4           | cpu: 3           | cpu: 1           |
            a thousandth too much    | cpu: 4           | cpu: 3           | cpu: 1001m       | cpu
            memory                   | memory: 2Gi      | memory: 1Gi      | memory: 1025Mi   | memory
            every slot taken         | pods: 1          | cpu: 1           | cpu: 1           | a free pod slot
            overcommitted, not asked | cpu: 1           | cpu: 2           | memory: 1Gi      |
            a device is left         | acme.test/gpu: 2 | acme.test/gpu: 1 | acme.test/gpu: 1 |
            the device is taken      | acme.test/gpu: 1 | acme.test/gpu: 1 | acme.test/gpu: 1 | acme.test/gpu
            no such device           | cpu: 4           | cpu: 1           | acme.test/gpu: 1 | acme.test/gpu
            """)
    void namesWhatIsLacking(String name, String allocatable, String resident, String wanted, String lacking) {
        sketch.node("b", "status: {allocatable: {%s}}".formatted(allocatable)).pod("old", 'b', requests(resident));

        assertThat(lackingOnB(wanted)).isEqualTo(lacking);
    }

    @Test
    void followsTheNodeAndItsPods() {
        assertThat(lackingOnB("cpu: 2")).isNull();

        sketch.pod("old", 'b', requests("cpu: 3"));
        assertThat(lackingOnB("cpu: 2")).as("after a pod came").isEqualTo("cpu");

        sketch.pod("old", 'b', requests("cpu: 3"), "status: {phase: Succeeded}");
        assertThat(lackingOnB("cpu: 2")).as("after it finished").isNull();

        sketch.node("b", "status: {allocatable: {cpu: 1}}");
        assertThat(lackingOnB("cpu: 2")).as("after the node shrank").isEqualTo("cpu");
    }
}
