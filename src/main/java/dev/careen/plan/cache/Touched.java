package dev.careen.plan.cache;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.dryrun.DryRun;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Members;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.namespace.KeyNames;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.storage.VolumeAttachment;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Change;
import dev.careen.kube.snapshot.Changes;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.check.Batch;
import dev.careen.plan.simulation.Planner;
import dev.careen.quota.model.ResourceQuota;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes whose {@link KeptCheck} the changes between two snapshots may have outdated. In doubt it names a node. */
final class Touched {

    /** With more changed pods in a namespace, finding what each is related to costs more than it saves. */
    private static final int MOST_PODS_FOLLOWED = 100;

    /** With more changed nodes, hardly a verdict would be left. */
    private static final int MOST_NODES_FOLLOWED = 100;

    private final Snapshot cluster;
    private final Table<Pod> pods;
    private final Set<String> webhookServices;
    private final Set<String> nodes = new HashSet<>();
    private final Set<String> filled = new HashSet<>();
    private final Set<String> wholeNamespaces = new HashSet<>();
    private final Map<String, Integer> podsFollowed = new HashMap<>();
    private final Set<String> underQuota = new HashSet<>();
    private final Set<String> volumes = new HashSet<>();
    private final ChangedNodes changedNodes;
    private final List<Pod> changedPods = new ArrayList<>();
    private boolean everything;
    private boolean anyHoldChanged;

    Touched(Snapshot before, Snapshot after, Webhooks webhooks) {
        this.cluster = after;
        this.pods = after.of(Pod.KIND);
        this.webhookServices = webhooks.all()
                .flatMap(webhook -> Stream.ofNullable(webhook.service()))
                .map(Ref::key)
                .collect(toSet());
        this.changedNodes = new ChangedNodes(after);
        Planner.KINDS.forEach(kind -> compare(kind, before));
        // A hold records which members a StatefulSet has lost, and the others wait for those.
        if (anyHoldChanged) {
            touch(pods.all().stream().filter(Pod::isStatefulSetMember));
        }
        if (!volumes.isEmpty()) {
            after.of(PersistentVolumeClaim.KIND).all().stream()
                    .filter(claim -> volumes.contains(claim.volume()))
                    .forEach(claim -> touchNamespace(claim.namespace()));
        }
    }

    boolean reaches(String node) {
        return everything || nodes.contains(node);
    }

    boolean mayHaveFilled(String node) {
        return filled.contains(node);
    }

    boolean mayHaveChangedDomainsOf(Pod pod) {
        return changedNodes.mayChangeDomainsOf(pod);
    }

    Disturbance disturbance() {
        Stream<Node> now = Stream.concat(filled.stream(), changedPods.stream().map(Pod::node))
                .distinct()
                .flatMap(name -> cluster.of(Node.KIND).find(name).stream());
        return new Disturbance(
                changedPods,
                Stream.concat(changedNodes.asTheyWere(), now).toList(),
                changedNodes.size() > 0,
                changedNodes.imagesChanged());
    }

    /** For a dry run whose answer has changed. */
    void add(DryRun dryRun) {
        if (dryRun.namespace().isEmpty()) {
            nodes.add(dryRun.source());
            return;
        }
        Collection<Pod> owned = pods.by(Pod.BY_OWNER, dryRun.source());
        touch(
                owned.isEmpty()
                        ? pods.in(dryRun.namespace()).stream()
                                .filter(pod -> pod.uid().equals(dryRun.source()))
                        : owned.stream());
    }

    private <T extends KubeObject> void compare(Kind<T> kind, Snapshot earlier) {
        everything |= !earlier.of(kind).whyUnknown().equals(cluster.of(kind).whyUnknown());
        if (everything || earlier.of(kind).equals(cluster.of(kind))) {
            return;
        }
        Changes.between(earlier.of(kind).all(), cluster.of(kind).all(), (before, after) -> {
            if (kind.equals(Node.KIND)) {
                changedNodes.compareImages((Node) before, (Node) after);
            }
            if (everything || isNoChange(before, after)) {
                return;
            }
            if (kind.equals(Node.KIND)) {
                nodeChanged(new Change<>(requireNonNullElse(before, after).name(), (Node) before, (Node) after));
            } else {
                Stream.<KubeObject>of(before, after).filter(Objects::nonNull).forEach(this::changed);
            }
            if (after instanceof Pod pod) {
                filled.add(pod.node());
            }
        });
    }

    /** Heartbeats, counts of pods and new contents, which no plan reads, would otherwise touch most nodes. */
    private static boolean isNoChange(@Nullable KubeObject before, @Nullable KubeObject after) {
        return (before instanceof Node old && after instanceof Node node && node.isUnchangedSince(old))
                || (before instanceof ObjectMeta was
                        && after instanceof ObjectMeta is
                        && is.atVersion(was.version()).equals(was))
                || (before instanceof Workload earlier
                        && after instanceof Workload later
                        && later.isUnchangedSince(earlier))
                || (before instanceof KeyNames had
                        && after instanceof KeyNames has
                        && Objects.equals(had.keys(), has.keys())
                        && isNoChange(had.meta(), has.meta()));
    }

    private void nodeChanged(Change<Node> change) {
        nodes.add(change.key());
        if (ChangedNodes.mattersToOthers(change)) {
            filled.add(change.key());
            changedNodes.add(change);
            // Of many Pending pods, a plan takes those that compete for some node.
            everything |= changedNodes.size() > MOST_NODES_FOLLOWED
                    || pods.by(Pod.BY_TROUBLE, Pod.UNSCHEDULED).size() > Batch.MOST_PENDING;
            pods.by(Pod.BY_NODE, change.key()).forEach(this::touchRelativesOf);
        }
        anyHoldChanged |= !holdOf(change.old()).equals(holdOf(change.next()));
    }

    private static String holdOf(@Nullable Node node) {
        return node == null ? "" : node.meta().annotation(Marks.HOLD);
    }

    private void changed(KubeObject object) {
        if (object instanceof CsiNode || object instanceof VolumeAttachment) {
            String node = object instanceof VolumeAttachment attachment ? attachment.node() : object.name();
            nodes.add(node);
            filled.add(node);
        } else if (object instanceof PersistentVolume) {
            volumes.add(object.name());
        } else if (object.namespace().isEmpty()) {
            everything = true;
        } else if (object instanceof Pod pod) {
            podChanged(pod);
        } else if (object instanceof Workload workload) {
            ObjectMeta meta = workload.meta();
            Stream.of(workload.asOwner(), meta.controller())
                    .filter(Objects::nonNull)
                    .forEach(owner ->
                            touch(Replicas.of(meta.namespace(), owner, cluster).pods()));
        } else if (object instanceof PodDisruptionBudget budget) {
            touch(PodsByLabel.selected(pods, budget.namespace(), budget.selector()));
        } else if (object instanceof Service service) {
            touch(PodsByLabel.selected(pods, service.namespace(), service.selector()));
            touchSoleNodeOf(service.meta().key());
        } else if (object instanceof EndpointSlice slice) {
            touchSoleNodeOf(slice.service());
        } else {
            touchNamespace(object.namespace());
        }
    }

    private void podChanged(Pod pod) {
        String namespace = pod.namespace();
        boolean waits = pod.node().isEmpty() && pod.isActive();
        everything |= waits && pod.status().unschedulable().isEmpty();
        nodes.add(pod.node());
        for (EndpointSlice slice : cluster.of(EndpointSlice.KIND).in(namespace)) {
            if (slice.ready().stream().anyMatch(endpoint -> endpoint.pod().equals(pod.name()))) {
                touchSoleNodeOf(slice.service());
            }
        }
        if (waits || pod.status().failure() != null) {
            touchNamespace(namespace);
        } else if (!cluster.of(ResourceQuota.KIND).in(namespace).isEmpty() && underQuota.add(namespace)) {
            touch(pods.in(namespace).stream().filter(not(this::stays)));
        }
        touchRelativesOf(pod);
    }

    /** The pods whose drain may depend on where this one is and how it does. */
    private void touchRelativesOf(Pod pod) {
        String namespace = pod.namespace();
        changedPods.add(pod);
        everything |= pod.spec().placement().crossNamespace();
        if (pod.owner().filter(OwnerReference::isCustom).isPresent()
                || podsFollowed.merge(namespace, 1, Integer::sum) > MOST_PODS_FOLLOWED) {
            touchNamespace(namespace);
        }
        if (wholeNamespaces.contains(namespace)) {
            return;
        }
        // Of its peers, a pod that stays with its node matters only to those that may fail like another.
        if (!stays(pod)
                || pods.by(Pod.BY_TROUBLE, Pod.FAILING).stream()
                        .anyMatch(other -> other.namespace().equals(namespace))) {
            Replicas.of(pod, cluster)
                    .ifPresent(replicas ->
                            touch(Members.setsWith(replicas).stream().flatMap(Replicas::pods)));
        }
        touch(pods.in(namespace).stream()
                .filter(other -> selects(pod, other)
                        || selects(other, pod)
                        || !Collections.disjoint(pod.claims(), other.claims())));
    }

    private boolean stays(Pod pod) {
        return DrainContext.staysWithNode(pod, cluster);
    }

    private static boolean selects(Pod holder, Pod other) {
        return holder.spec().placement().counts(other.meta().labels());
    }

    /** No verdict with an outage is kept, so a Service matters only once a single node has all its endpoints. */
    private void touchSoleNodeOf(String service) {
        everything |= webhookServices.contains(service);
        cluster.of(Service.KIND).find(service).ifPresent(found -> {
            Set<String> serving = Endpoints.readyOf(cluster, found.namespace(), found.name()).stream()
                    .map(EndpointSlice.Endpoint::node)
                    .collect(toSet());
            if (serving.size() == 1) {
                nodes.addAll(serving);
            }
        });
    }

    /** A claim that is bound counts against the attach limit of its pod's node, so these nodes may also be fuller. */
    private void touchNamespace(String namespace) {
        if (wholeNamespaces.add(namespace)) {
            for (Pod pod : pods.in(namespace)) {
                nodes.add(pod.node());
                if (!pod.claims().isEmpty()) {
                    filled.add(pod.node());
                }
            }
        }
    }

    private void touch(Stream<Pod> affected) {
        affected.forEach(pod -> nodes.add(pod.node()));
    }
}
