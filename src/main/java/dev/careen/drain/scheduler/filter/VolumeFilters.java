package dev.careen.drain.scheduler.filter;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.storage.VolumeAttachment;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where a pod's claims can be mounted. A claim that is not bound yet constrains nothing here, and is unmodelled. */
public final class VolumeFilters {
    /** A label that says where a volume or a node is, and its earlier name. */
    private record Level(String key, String betaKey) {
        String of(KubeObject object) {
            Map<String, String> labels = object.meta().labels();
            return labels.getOrDefault(key, labels.getOrDefault(betaKey, ""));
        }
    }

    private static final List<Level> TOPOLOGY = List.of(
            new Level(Node.ZONE, "failure-domain.beta.kubernetes.io/zone"),
            new Level("topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"));

    private VolumeFilters() {}

    public static Filter reach(Pod pod, Snapshot cluster) {
        if (pod.spec().storage().claimsByVolume().isEmpty()) {
            return Filter.PASS;
        }
        Table<PersistentVolumeClaim> claims = cluster.of(PersistentVolumeClaim.KIND);
        return Filter.all(pod.spec().storage().claims().stream()
                .<Filter>map(name -> claims.isKnownIn(pod.namespace())
                                && !isMembersOwn(name, pod)
                                && claims.find(pod.namespace(), name)
                                        .filter(claim -> !claim.meta().isTerminating())
                                        .isEmpty()
                        ? node -> "cannot mount claim " + name + ", which is gone or being deleted"
                        : volumeOf(pod.namespace(), name, cluster)
                                .map(volume -> reach(name, volume))
                                .orElse(Filter.PASS))
                .toArray(Filter[]::new));
    }

    /** A StatefulSet creates its members' claims again, under the member's name. */
    public static boolean isMembersOwn(String claim, Pod pod) {
        return claim.endsWith("-" + pod.name()) && pod.isStatefulSetMember();
    }

    private static Filter reach(String claim, PersistentVolume volume) {
        List<NodeAffinity.Term> terms = volume.affinity().terms();
        List<String> keys = new ArrayList<>();
        terms.forEach(term -> term.labels().requirements().forEach(requirement -> keys.add(requirement.key())));
        String which = "volume " + volume.name() + " (claim " + claim + ")";
        String elsewhere = "are in another zone than " + which;
        String unreachable = keys.stream().anyMatch(key -> key.endsWith("/zone")) ? elsewhere : "cannot reach " + which;
        List<Level> labelled =
                TOPOLOGY.stream().filter(level -> !level.of(volume).isEmpty()).toList();
        if (!labelled.isEmpty()) {
            TOPOLOGY.forEach(level -> Collections.addAll(keys, level.key(), level.betaKey()));
        }
        Filter filter = node -> {
            for (Level level : labelled) {
                if (!labelFits(level, volume, node)) {
                    return elsewhere;
                }
            }
            return volume.affinity().matches(node) ? null : unreachable;
        };
        return terms.stream().allMatch(term -> term.fields().requirements().isEmpty())
                ? new Filter.ByLabels(keys, filter)
                : filter;
    }

    /** A volume's label may list several zones. A node with no topology labels at all passes. */
    private static boolean labelFits(Level level, PersistentVolume volume, Node node) {
        return List.of(level.of(volume).split("__")).contains(level.of(node))
                || TOPOLOGY.stream().allMatch(any -> any.of(node).isEmpty());
    }

    /** Whether only one pod at a time may use the claim. */
    public static boolean isForOnePod(String namespace, String claim, Snapshot cluster) {
        return cluster.of(PersistentVolumeClaim.KIND)
                .find(namespace, claim)
                .filter(found -> found.accessModes().contains("ReadWriteOncePod"))
                .isPresent();
    }

    /** What depends on other pods: a claim that only one pod may use, and the nodes' attach limits. */
    public static Filter use(Pod pod, Snapshot cluster) {
        if (pod.spec().storage().claims().isEmpty()) {
            return Filter.PASS;
        }
        for (String name : pod.spec().storage().claims()) {
            if (isForOnePod(pod.namespace(), name, cluster)
                    && cluster.of(Pod.KIND).by(Pod.BY_CLAIM, ObjectMeta.key(pod.namespace(), name)).stream()
                            .anyMatch(other ->
                                    !other.isTerminal() && !other.node().isEmpty())) {
                return node -> "cannot mount claim " + name + ", which another pod uses";
            }
        }
        List<PersistentVolume> wanted = volumesOf(pod, cluster).toList();
        Table<CsiNode> csiNodes = cluster.of(CsiNode.KIND);
        return node -> {
            Map<String, Integer> limits =
                    csiNodes.find(node.name()).map(CsiNode::limits).orElse(Map.of());
            for (Map.Entry<String, Integer> limit : limits.entrySet()) {
                if (exceeds(limit.getKey(), limit.getValue(), wanted, node, cluster)) {
                    return "are at the attach limit of " + limit.getKey();
                }
            }
            return null;
        };
    }

    /** The most volumes that the pod could add to its node's. */
    public static int mostAttachedFor(Pod pod) {
        return pod.spec().storage().claimsByVolume().size()
                + pod.spec().storage().ephemeral().size();
    }

    /** The node takes at least this many more volumes, of any driver. */
    public static int spareAttachments(Node node, Snapshot cluster) {
        Map<String, Integer> limits =
                cluster.of(CsiNode.KIND).find(node.name()).map(CsiNode::limits).orElse(Map.of());
        return limits.isEmpty() ? Integer.MAX_VALUE : Collections.min(limits.values()) - mostAttachedTo(node, cluster);
    }

    private static int mostAttachedTo(Node node, Snapshot cluster) {
        int most = attachmentsOf(node, cluster).size();
        for (Pod resident : residentsOf(node, cluster)) {
            most += mostAttachedFor(resident);
        }
        return most;
    }

    private static Collection<Pod> residentsOf(Node node, Snapshot cluster) {
        return cluster.of(Pod.KIND).by(Pod.WITH_PORTS_OR_CLAIMS, node.name());
    }

    private static Collection<VolumeAttachment> attachmentsOf(Node node, Snapshot cluster) {
        return cluster.of(VolumeAttachment.KIND).by(VolumeAttachment.BY_NODE, node.name());
    }

    private static boolean exceeds(
            String driver, int limit, List<PersistentVolume> wanted, Node node, Snapshot cluster) {
        // Most nodes are far below their limit, which shows without looking any volume up.
        if (wanted.size() + mostAttachedTo(node, cluster) <= limit) {
            return false;
        }
        Set<String> fresh = wanted.stream()
                .filter(volume -> volume.driver().equals(driver))
                .map(PersistentVolume::name)
                .collect(toCollection(HashSet::new));
        if (fresh.isEmpty()) {
            return false;
        }
        Set<String> attached = Stream.concat(
                        residentsOf(node, cluster).stream()
                                .flatMap(other -> volumesOf(other, cluster))
                                .filter(volume -> volume.driver().equals(driver))
                                .map(PersistentVolume::name),
                        attachmentsOf(node, cluster).stream()
                                .filter(attachment -> attachment.driver().equals(driver))
                                .map(VolumeAttachment::volume))
                .collect(toSet());
        fresh.removeAll(attached);
        return !fresh.isEmpty() && attached.size() + fresh.size() > limit;
    }

    private static Stream<PersistentVolume> volumesOf(Pod pod, Snapshot cluster) {
        return pod.claims().stream().flatMap(name -> volumeOf(pod.namespace(), name, cluster).stream());
    }

    private static Optional<PersistentVolume> volumeOf(String namespace, String claim, Snapshot cluster) {
        return cluster.of(PersistentVolumeClaim.KIND)
                .find(namespace, claim)
                .flatMap(found -> cluster.of(PersistentVolume.KIND).find(found.volume()));
    }
}
