package dev.careen.drain.rules;

import static java.util.function.Predicate.not;

import dev.careen.drain.dryrun.AdmissionAnswers;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Container;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.workload.Revisions;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.admission.PodDefaults;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The pod that an owner will make once this one has left: from its template, with what admission adds. It keeps the
 * old pod's name, so that a simulation can put it in its place.
 *
 * @param pinnedTo the node that the owner or admission names for it, or empty
 */
public record Replacement(Pod pod, String pinnedTo) {
    private static final Pattern CONTROLLERS_LABELS =
            Pattern.compile("(statefulset|apps|batch)\\.kubernetes\\.io/.*|controller-revision-hash");

    /** A pod that waits for a node already, and so reaches the scheduler as it is. */
    public static Replacement pending(Pod pod) {
        return new Replacement(pod, "");
    }

    public static Optional<Replacement> of(Pod old, Snapshot cluster) {
        return of(old, cluster, AdmissionAnswers.NONE);
    }

    /** What a dry run returned decides. Without one, the built-in defaults and what the running pod shows do. */
    public static Optional<Replacement> of(Pod old, Snapshot cluster, AdmissionAnswers admission) {
        if (!isMadeFor(old, cluster)) {
            return Optional.empty();
        }
        TemplateSource source = TemplateSource.of(old, cluster).orElse(null);
        if (source == null) {
            return Optional.of(new Replacement(
                    new Pod(old.meta(), "", withoutClaimedDevices(old.spec(), old, cluster), old.status(), null, false),
                    old.createdOnNode() ? old.node() : ""));
        }
        PodSpec spec =
                PodDefaults.apply(cluster, old.namespace(), source.template().spec());
        Map<String, String> labels = labelsFrom(source, old);
        Pod admitted = admission
                .of(NeededDryRuns.ofReplacement(old, Optional.of(source)))
                .admitted();
        if (admitted == null) {
            spec = InjectedParts.add(spec, old, source.made(old));
        } else {
            spec = spec.scheduledLike(admitted.spec());
            labels = new HashMap<>(labels);
            admitted.meta().labels().forEach(labels::putIfAbsent);
        }
        if (!source.owner().claimTemplates().isEmpty()) {
            spec = spec.with(spec.storage().withClaimTemplates(source.owner().claimTemplates(), old.name()));
        }
        return Optional.of(new Replacement(
                new Pod(
                        old.meta().withLabels(labels),
                        "",
                        withoutClaimedDevices(spec, old, cluster),
                        old.status(),
                        null,
                        false),
                admitted == null ? source.template().nodeName() : admitted.node()));
    }

    /** A pod that runs with an extended resource which its node does not list gets it from a device claim (DRA). */
    private static PodSpec withoutClaimedDevices(PodSpec spec, Pod old, Snapshot cluster) {
        Amounts offered =
                cluster.of(Node.KIND).find(old.node()).map(Node::allocatable).orElse(Amounts.NONE);
        List<String> claimed = old.spec()
                .compute()
                .all()
                .flatMap(container -> container.requests().byName().keySet().stream())
                .filter(name -> name.contains("/")
                        && !offered.has(name)
                        && old.status().phase().equals("Running"))
                .distinct()
                .sorted()
                .toList();
        return claimed.isEmpty()
                ? spec
                : spec.with(spec.compute()
                                .withContainers(each -> new Container(
                                        each.name(),
                                        each.requests().only(not(claimed::contains)),
                                        each.limits(),
                                        each.sidecar())))
                        .with(spec.placement().dependingOn("a device for " + String.join(" and ", claimed)));
    }

    /** This one, in the place of a replica that is just like the pod that it was worked out for. */
    public Replacement insteadOf(Pod replica) {
        Pod next =
                new Pod(replica.meta().withLabels(pod.meta().labels()), "", pod.spec(), replica.status(), null, false);
        return new Replacement(next, pinnedTo);
    }

    static boolean isMadeFor(Pod old, Snapshot cluster) {
        return old.isActive()
                && old.surge() == null
                && old.owner()
                        .filter(owner -> !Replicas.isGone(old.namespace(), owner, cluster))
                        .isPresent()
                && !OperatorPods.isNeverReplaced(old, cluster)
                && Replicas.ownerOf(old, cluster)
                        .map(owner -> owner.wanted() > 0
                                && (owner.job() == null || !owner.job().failsIndexOf(old)))
                        .orElse(true)
                && cluster.of(Namespace.KIND)
                        .find(old.namespace())
                        .map(Namespace::isActive)
                        .orElse(true);
    }

    public static Map<String, String> labelsFor(Pod old, Snapshot cluster) {
        return TemplateSource.of(old, cluster)
                .map(source -> labelsFrom(source, old))
                .orElse(old.meta().labels());
    }

    /** The template's labels, and those that the controller adds to each pod. */
    private static Map<String, String> labelsFrom(TemplateSource source, Pod old) {
        if (source.template().labels().equals(old.meta().labels())) {
            return old.meta().labels();
        }
        Map<String, String> labels = new HashMap<>(old.meta().labels());
        labels.keySet().removeIf(key -> !CONTROLLERS_LABELS.matcher(key).matches());
        labels.putAll(source.template().labels());
        if (!source.revision().isEmpty()) {
            labels.put(Revisions.LABEL, source.revision());
        }
        return labels;
    }
}
