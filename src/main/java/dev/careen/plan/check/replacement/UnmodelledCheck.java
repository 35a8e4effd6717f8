package dev.careen.plan.check.replacement;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodVolumes;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.storage.VolumeAttachment;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.probe.ProbeResult;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.Probes;
import dev.careen.plan.rules.Replacement;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Names whatever decides the outcome and is not simulated, so that a plan is never SAFE by ignorance. */
public final class UnmodelledCheck implements Check {
    public static final String MAKE_ROOM = "Add or free a node, so that the order no longer matters.";

    private static final List<Kind<?>> ALWAYS_MATTER = List.of(
            PodDisruptionBudget.KIND,
            Service.KIND,
            EndpointSlice.KIND,
            Namespace.KIND,
            PriorityClass.KIND,
            ResourceQuota.KIND,
            LimitRange.KIND);
    private static final List<Kind<?>> MATTER_FOR_CLAIMS =
            List.of(PersistentVolumeClaim.KIND, PersistentVolume.KIND, CsiNode.KIND, VolumeAttachment.KIND);

    @Override
    public Stream<Finding> inspect(Batch batch) {
        Stream<Finding> ofPods = batch.evicted()
                .filter(move -> move.pod().isActive())
                .flatMap(move -> Stream.concat(hiddenKinds(move, batch.cluster()), placement(move, batch)));
        return Stream.concat(
                ofPods,
                batch.context()
                        .webhooks()
                        .all()
                        .filter(Webhook::failsClosed)
                        .flatMap(webhook -> webhook(webhook, batch)));
    }

    private static Stream<Finding> hiddenKinds(Move move, Snapshot cluster) {
        List<Kind<?>> kinds = new ArrayList<>(ALWAYS_MATTER);
        move.pod().owner().flatMap(Workload::kindOf).ifPresent(kinds::add);
        if (!move.pod().claims().isEmpty()) {
            kinds.addAll(MATTER_FOR_CLAIMS);
        }
        if (!move.pod().spec().runtimeClassName().isEmpty()) {
            kinds.add(RuntimeClass.KIND);
        }
        return kinds.stream()
                .filter(kind -> !cluster.of(kind).isKnown())
                .map(kind -> FindingCode.UNMODELLED.about(
                        move.pod(),
                        new Ref("Node", "", move.pod().node()),
                        "The plan leaves out " + kind + ", which Careen cannot see: "
                                + cluster.of(kind).whyUnknown(),
                        "Let Careen's account list and watch " + kind + "."));
    }

    private static Stream<Finding> placement(Move move, Batch batch) {
        Pod next = move.replacement().map(Replacement::pod).orElse(null);
        if (next == null) {
            return Stream.empty();
        }
        SchedulingConstraints rules = next.spec().placement();
        PodVolumes storage = next.spec().storage();
        List<String> causes = new ArrayList<>(rules.unsimulated());
        if (!rules.scheduler().isEmpty()) {
            causes.add("the scheduler " + rules.scheduler());
        }
        storage.disks().forEach(name -> causes.add("where the disk " + name + " can be attached"));
        storage.ephemeral().forEach(name -> causes.add("where the volume " + name + " can be provisioned"));
        storage.claims().stream()
                .filter(name -> batch.cluster()
                        .of(PersistentVolumeClaim.KIND)
                        .find(next.namespace(), name)
                        .filter(claim -> claim.volume().isEmpty())
                        .isPresent())
                .forEach(name -> causes.add("where the claim " + name + " can be bound"));
        if (causes.isEmpty() && batch.orderDependent().contains(move.key())) {
            return Stream.of(move.finding(
                    FindingCode.UNMODELLED,
                    "Room is tight: whether the replacement of " + move.pod().ref()
                            + " finds a free place depends on the order in which pods reach the scheduler.",
                    MAKE_ROOM));
        }
        return causes.isEmpty()
                ? Stream.empty()
                : Stream.of(move.finding(
                        FindingCode.UNMODELLED,
                        "Whether the replacement of " + move.pod().ref() + " finds a place depends on "
                                + String.join(" and ", causes) + ".",
                        "Check by hand that another node can take it."));
    }

    private static Stream<Finding> webhook(Webhook webhook, Batch batch) {
        String unknown;
        if (Endpoints.backendsOf(webhook, batch.cluster()).isEmpty()) {
            unknown = "Careen cannot trace it to any backend";
        } else if (!webhook.matchConditions().isEmpty()
                && (Endpoints.isDown(webhook, batch.cluster()) || losesLastBackend(webhook, batch))) {
            unknown = "it is or will be without a backend, and its match conditions ("
                    + Text.some(webhook.matchConditions()) + ") decide whether that matters";
        } else {
            return Stream.empty();
        }
        return batch.evicted()
                .filter(move -> batch.context().isAskedAbout(webhook, move.pod())
                        && (losesLastBackend(webhook, batch) || !wasAnswered(move, batch)))
                .map(move -> FindingCode.UNMODELLED.about(
                        move.pod(),
                        webhook.ref(),
                        "The webhook " + webhook.name() + " fails closed and may have to admit the move of "
                                + move.pod().ref() + ", but " + unknown + ".",
                        "Check by hand that it answers, or is not asked, while the node is out."));
    }

    /** A dry run shows what the webhook says now, wherever it runs and whatever its conditions. */
    private static boolean wasAnswered(Move move, Batch batch) {
        return Stream.concat(
                        Stream.of(Probes.ofEviction(move.pod())),
                        move.replacement().stream().map(any -> Probes.ofReplacement(move.pod(), batch.cluster())))
                .noneMatch(probe -> batch.context().probes().of(probe).is(ProbeResult.Outcome.UNCHECKED));
    }

    private static boolean losesLastBackend(Webhook webhook, Batch batch) {
        return batch.outages().stream().anyMatch(outage -> outage.service().equals(webhook.service()));
    }
}
