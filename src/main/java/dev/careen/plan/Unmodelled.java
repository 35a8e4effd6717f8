package dev.careen.plan;

import dev.careen.admission.Webhook;
import dev.careen.cluster.Text;
import dev.careen.cluster.model.Budget;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.CsiNode;
import dev.careen.cluster.model.EndpointSlice;
import dev.careen.cluster.model.Namespace;
import dev.careen.cluster.model.Placement;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.cluster.model.Service;
import dev.careen.cluster.model.Storage;
import dev.careen.cluster.model.Volume;
import dev.careen.cluster.model.VolumeAttachment;
import dev.careen.cluster.model.Workload;
import dev.careen.cluster.view.Kind;
import dev.careen.cluster.view.Snapshot;
import dev.careen.quota.LimitRange;
import dev.careen.quota.Quota;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Names whatever decides the outcome and is not simulated, so that a plan is never SAFE by ignorance. */
final class Unmodelled implements Check {
    private static final List<Kind<?>> ALWAYS_MATTER = List.of(
            Budget.KIND,
            Service.KIND,
            EndpointSlice.KIND,
            Namespace.KIND,
            PriorityClass.KIND,
            Quota.KIND,
            LimitRange.KIND);
    private static final List<Kind<?>> MATTER_FOR_CLAIMS =
            List.of(Claim.KIND, Volume.KIND, CsiNode.KIND, VolumeAttachment.KIND);

    @Override
    public Stream<Finding> inspect(Batch batch) {
        Stream<Finding> ofPods = batch.evicted()
                .filter(move -> move.pod().isActive())
                .flatMap(move -> Stream.concat(hiddenKinds(move, batch.cluster()), placement(move, batch)));
        return Stream.concat(
                ofPods,
                batch.scene()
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
                .map(kind -> Code.UNMODELLED.about(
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
        Placement rules = next.spec().placement();
        Storage storage = next.spec().storage();
        List<String> causes = new ArrayList<>(rules.unsimulated());
        if (!rules.scheduler().isEmpty()) {
            causes.add("the scheduler " + rules.scheduler());
        }
        storage.disks().forEach(name -> causes.add("where the disk " + name + " can be attached"));
        storage.ephemeral().forEach(name -> causes.add("where the volume " + name + " can be provisioned"));
        storage.claims().stream()
                .filter(name -> batch.cluster()
                        .of(Claim.KIND)
                        .find(next.namespace(), name)
                        .filter(claim -> claim.volume().isEmpty())
                        .isPresent())
                .forEach(name -> causes.add("where the claim " + name + " can be bound"));
        if (batch.packing().luckless().contains(move.key())) {
            causes.add("the order in which the replacements reach the scheduler, as room is tight");
        }
        return causes.isEmpty()
                ? Stream.empty()
                : Stream.of(move.finding(
                        Code.UNMODELLED,
                        "Whether the replacement of " + move.pod().ref() + " finds a place depends on "
                                + String.join(" and ", causes) + ".",
                        "Check by hand that another node can take it."));
    }

    private static Stream<Finding> webhook(Webhook webhook, Batch batch) {
        String unknown;
        if (webhook.backends(batch.cluster()).isEmpty()) {
            unknown = "Careen cannot trace it to any backend";
        } else if (!webhook.matchConditions().isEmpty() && losesBackends(webhook, batch)) {
            unknown = "it is or will be without a backend, and its match conditions ("
                    + Text.some(webhook.matchConditions()) + ") decide whether that matters";
        } else {
            return Stream.empty();
        }
        return batch.evicted()
                .filter(move -> batch.scene().isAskedAbout(webhook, move.pod()))
                .map(move -> Code.UNMODELLED.about(
                        move.pod(),
                        webhook.ref(),
                        "The webhook " + webhook.name() + " fails closed and may have to admit the move of "
                                + move.pod().ref() + ", but " + unknown + ".",
                        "Check by hand that " + webhook.name() + " answers, or is not asked, while the node is out."));
    }

    private static boolean losesBackends(Webhook webhook, Batch batch) {
        return WebhookDown.isDown(webhook, batch.cluster())
                || batch.outages().stream().anyMatch(outage -> outage.service().equals(webhook.service()));
    }
}
