package dev.careen.plan.review;

import static java.util.Objects.requireNonNullElse;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.drain.rules.Replicas;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.namespace.MetadataKinds;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.check.replacement.UnmodelledCheck;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.result.WorkloadFinding;
import dev.careen.plan.simulation.BlindDrains;
import dev.careen.plan.simulation.Planner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges one namespace. The planner is given a copy of the cluster that holds nothing else, so none of its findings can
 * tell of another namespace. Where the whole cluster can be seen, {@link OutsideCauses} adds the rest.
 */
public final class NamespaceReview {
    /** The kinds that a plan reads and that live in a namespace. */
    public static final List<Kind<?>> KINDS = Planner.KINDS.stream()
            .filter(kind -> kind.resource().isNamespaced())
            .toList();

    private static final List<Kind<?>> REFERENCES =
            List.of(MetadataKinds.SECRETS, MetadataKinds.CONFIG_MAPS, MetadataKinds.SERVICE_ACCOUNTS);

    private static final List<String> OUTSIDE = List.of(
            "That some other node has room for each replacement, suits it and can reach its volumes.",
            "That the cluster's webhooks, policies and priority classes let each pod leave and its replacement start.");

    private static final String STARTS =
            "That admission lets each replacement in where no dry run was sent, and that it can pull its images and becomes Ready.";

    private final String namespace;
    private final Snapshot own;

    /** A kind for which {@code mayList} is false is unknown. */
    public NamespaceReview(Snapshot cluster, String namespace, Predicate<Kind<?>> mayList) {
        Snapshot kept = Snapshot.NOTHING.with(Table.<Namespace>unknown(Namespace.KIND, "only one is read")
                .withAll(cluster.of(Namespace.KIND).find(namespace).stream().toList()));
        for (Kind<?> kind : KINDS) {
            kept = kept.with(
                    mayList.test(kind)
                            ? partOf(cluster.of(kind), namespace)
                            : Table.unknown(kind, "you may not list them"));
        }
        this.namespace = namespace;
        this.own = kept;
        own.known(Pod.KIND);
    }

    private static <T extends KubeObject> Table<T> partOf(Table<T> table, String namespace) {
        return table.isKnownIn(namespace)
                ? Table.of(table.kind(), table.in(namespace))
                : Table.unknown(table.kind(), table.whyUnknown());
    }

    /** Those of the cluster's nodes that run a pod of the namespace. */
    public List<Node> nodesAmong(Table<Node> nodes) {
        return own.of(Pod.KIND).keys(Pod.BY_NODE).stream()
                .flatMap(name -> nodes.find(name).stream())
                .toList();
    }

    /**
     * The namespace's verdict.
     *
     * @param ofCluster the findings of {@link #nodesAmong its nodes} with the whole cluster in view, or null
     * @param doubts the signs that what was read is not whole, each as a sentence
     */
    public NamespaceFindings findings(
            DrainOptions options, @Nullable List<Finding> ofCluster, List<String> doubts, Instant now) {
        List<Pod> running = own.of(Pod.KIND).all().stream()
                .filter(pod -> pod.isActive() && !pod.node().isEmpty())
                .toList();
        var drains = new BlindDrains(own, Webhooks.NONE, options, now);
        List<Finding> inside = own.of(Pod.KIND).keys(Pod.BY_NODE).stream()
                .flatMap(node -> drains.findingsOn(node).stream())
                .toList();
        List<Finding> findings = Finding.fold(Stream.of(
                        inside.stream(),
                        OutsideCauses.among(requireNonNullElse(ofCluster, List.of()), inside, own),
                        gaps(running, doubts).map(gap -> gap.under(options.accept())))
                .flatMap(each -> each));
        return new NamespaceFindings(
                namespace,
                Verdict.of(findings),
                running.stream()
                        .map(pod -> Replicas.subjectOf(pod, own))
                        .distinct()
                        .toList(),
                findings.stream().map(each -> WorkloadFinding.of(each, own)).toList(),
                Stream.concat(ofCluster == null ? OUTSIDE.stream() : Stream.of(STARTS), uncheckedReferences())
                        .toList());
    }

    /** A budget that cannot be seen may be shut, so a namespace that is only partly known is never safe. */
    private Stream<Finding> gaps(List<Pod> running, List<String> doubts) {
        List<String> hidden = running.stream()
                .flatMap(pod -> UnmodelledCheck.unknownKindsFor(pod, own))
                .filter(KINDS::contains)
                .map(Kind::toString)
                .distinct()
                .sorted()
                .toList();
        List<Finding> gaps = new ArrayList<>();
        if (!hidden.isEmpty()) {
            gaps.add(gap(
                    running,
                    "The check leaves out " + String.join(", ", hidden) + ", which it cannot see in " + namespace + ".",
                    "Check with an account that may run kubectl get " + String.join(",", hidden) + " -n " + namespace
                            + ", or with an export that has them."));
        }
        if (!doubts.isEmpty()) {
            gaps.add(gap(running, String.join(" ", doubts), "Use careen snapshot, or check the cluster itself."));
        }
        return gaps.stream();
    }

    private Finding gap(List<Pod> running, String message, String remedy) {
        List<String> nodes = running.stream().map(Pod::node).distinct().sorted().toList();
        return new Finding(
                FindingCode.UNMODELLED,
                Severity.WARNING,
                nodes.isEmpty() ? "" : nodes.get(0),
                new Ref("Namespace", "", namespace),
                message,
                remedy,
                List.of(),
                nodes,
                false,
                null);
    }

    private Stream<String> uncheckedReferences() {
        return REFERENCES.stream()
                .filter(kind -> !own.of(kind).isKnown())
                .map(kind -> "That the " + kind.resource().kind()
                        + "s which replacements need exist: they cannot be listed.");
    }
}
