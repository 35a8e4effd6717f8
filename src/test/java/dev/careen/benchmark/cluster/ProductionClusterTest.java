package dev.careen.benchmark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures in the manual rest on what this cluster is said to be. */
class ProductionClusterTest {

    @Test
    void isAsFullAsStatedAndEachPodFitsItsNode(@TempDir Path folder) {
        Snapshot cluster = ProductionCluster.read(100, folder);
        Collection<Pod> pods = cluster.of(Pod.KIND).all();

        assertThat(cluster.of(Node.KIND).size()).isEqualTo(100);
        assertThat(pods.stream()
                                .mapToDouble(
                                        pod -> (double) ResourceRequests.of(pod).cpu())
                                .sum()
                        / (100 * Pool.MILLICORES))
                .isBetween(0.78, 0.80);
        assertThat(pods)
                .anyMatch(pod -> !pod.claims().isEmpty())
                .anyMatch(pod -> !pod.spec().placement().spread().isEmpty())
                .anyMatch(pod -> !pod.spec().placement().antiAffinity().isEmpty())
                .allMatch(pod -> Scheduler.fits(
                        pod,
                        cluster.of(Node.KIND).find(pod.node()).orElseThrow(),
                        cluster.without(Pod.KIND, pod.meta().key())));
    }
}
