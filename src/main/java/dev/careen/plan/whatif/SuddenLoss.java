package dev.careen.plan.whatif;

import static java.util.stream.Collectors.toSet;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Outage;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.plan.simulation.Planner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a failure does that a drain does not: no budget, pacing or surge keeps a replica up, and no kubelet reports. */
record SuddenLoss(Scenario scenario, DrainContext context, List<Outage> outages) {

    /** A plan's findings that are about evicting, or that assume a drain's care. */
    static final Set<FindingCode> ONLY_IN_A_DRAIN = Set.of(
            FindingCode.OUTLASTS_TIMEOUT,
            FindingCode.FORCE_DELETE,
            FindingCode.DO_NOT_DISRUPT,
            FindingCode.BUDGET_NEVER_ALLOWS,
            FindingCode.BUDGET_EXHAUSTED,
            FindingCode.BUDGET_OVERLAP,
            FindingCode.POD_FINALIZER,
            FindingCode.NODE_UNREACHABLE,
            FindingCode.RETURNS_TO_NODE,
            FindingCode.SERVICE_OUTAGE,
            FindingCode.WEBHOOK_LAST_BACKEND,
            FindingCode.WEBHOOK_BYPASSED,
            FindingCode.SURGE_NOT_POSSIBLE,
            FindingCode.AWAITS_COMPLETION,
            FindingCode.STRANDS_CAREEN,
            FindingCode.NODE_HELD);

    /** A smaller set has no majority without any one member, so nothing that needs one is run that way. */
    private static final int SMALLEST_QUORUM = 3;

    /** Whether a plan's finding holds in a loss too. In a drain, a StatefulSet's members leave in turn. */
    static boolean shares(Finding finding) {
        return !ONLY_IN_A_DRAIN.contains(finding.code())
                && !(finding.code() == FindingCode.QUORUM_AT_RISK
                        && finding.subject().kind().equals("StatefulSet"));
    }

    static SuddenLoss of(Scenario scenario, Planner planner) {
        var context = new DrainContext(scenario.cluster(), planner.webhooks(), scenario::takes, false, planner.now());
        return new SuddenLoss(scenario, context, Outage.among(scenario.pods(), context, context.leaving()));
    }

    Stream<Finding> findings(List<Replacement> replacements, Rescheduling outcome) {
        Stream<Finding> ofPods = replacements.stream().flatMap(this::aboutReplacement);
        return Stream.concat(outages.stream().flatMap(outage -> aboutOutage(outage, outcome)), ofPods);
    }

    /** One with match conditions is left out, since it may not be called for any of the replacements. */
    List<DownWebhook> downWebhooks() {
        return outages.stream()
                .flatMap(outage -> webhooksBehind(outage)
                        .filter(webhook -> webhook.failsClosed()
                                && webhook.matchConditions().isEmpty())
                        .map(webhook -> down(webhook, outage)))
                .toList();
    }

    private DownWebhook down(Webhook webhook, Outage outage) {
        return new DownWebhook(
                keysOf(outage.backends().stream()),
                keysOf(scenario.pods().stream().filter(pod -> context.admitsReplacementOf(webhook, pod))));
    }

    private static Set<String> keysOf(Stream<Pod> pods) {
        return pods.map(pod -> pod.meta().key()).collect(toSet());
    }

    private Stream<Finding> aboutOutage(Outage outage, Rescheduling outcome) {
        String remedy = "Run a replica on a node that would not fail together with these.";
        String message = outage.service() + " has no ready endpoint until a replacement is Ready.";
        boolean returns = DownWebhook.anyRuns(keysOf(outage.backends().stream()), outcome.after());
        boolean matters = scenario.cluster()
                .of(Service.KIND)
                .find(outage.service().key())
                .filter(service -> service.namesOnePod() || service.onlyMetrics())
                .isEmpty();
        return outage.backends().stream()
                .flatMap(pod -> Stream.concat(
                        matters
                                ? Stream.of(FindingCode.SERVICE_OUTAGE.about(pod, outage.service(), message, remedy))
                                : Stream.empty(),
                        webhooksBehind(outage).map(webhook -> aboutWebhook(webhook, outage, pod, returns, remedy))));
    }

    private Finding aboutWebhook(Webhook webhook, Outage outage, Pod pod, boolean returns, String remedy) {
        String loss = "Every backend of the webhook " + webhook.name() + " fails with the nodes";
        if (!webhook.failsClosed()) {
            return FindingCode.WEBHOOK_BYPASSED.about(
                    pod, webhook.ref(), loss + ", and requests pass unchecked until one is back.", remedy);
        }
        if (returns) {
            String message = loss + ", and what it checks is refused until one is back.";
            return FindingCode.WEBHOOK_LAST_BACKEND
                    .about(pod, webhook.ref(), message, remedy)
                    .asWarning();
        }
        String effect = needsItself(webhook, outage)
                ? ". It must admit their replacements, so neither they nor any other pod that it checks comes back."
                : ". None of them comes back, so neither does any pod that it checks.";
        return FindingCode.WEBHOOK_LAST_BACKEND.about(pod, webhook.ref(), loss + effect, remedy);
    }

    private Stream<Finding> aboutReplacement(Replacement next) {
        Pod old = scenario.cluster().of(Pod.KIND).find(next.pod().meta().key()).orElseThrow();
        boolean isMember = old.isStatefulSetMember();
        boolean tolerates = next.pod().spec().placement().tolerates(Scenario.UNREACHABLE);
        if (!isMember && !tolerates) {
            return Stream.empty();
        }
        Ref subject = Replicas.subjectOf(old, scenario.cluster());
        Stream.Builder<Finding> findings = Stream.builder();
        if (isMember) {
            findings.add(FindingCode.NODE_UNREACHABLE.about(
                    old,
                    subject,
                    subject
                            + " replaces a pod only once it is known to have stopped, which a failed node cannot confirm.",
                    "When it happens, delete the failed nodes or taint them node.kubernetes.io/out-of-service."));
            Replicas.of(old, scenario.cluster())
                    .flatMap(set -> aboutQuorum(set, old))
                    .ifPresent(findings::add);
        }
        if (tolerates) {
            findings.add(FindingCode.RETURNS_TO_NODE
                    .about(
                            old,
                            subject,
                            subject + " tolerates an unreachable node, so its pods may stay on one or be sent to one.",
                            "Narrow its tolerations, so that they do not cover " + Scenario.UNREACHABLE.key() + ".")
                    .asWarning());
        }
        return findings.build();
    }

    private Optional<Finding> aboutQuorum(Replicas set, Pod member) {
        int size = set.wanted().orElseGet(() -> (int) set.pods().count());
        long left =
                set.pods().filter(pod -> pod.isReady() && !scenario.takes(pod)).count();
        return size < SMALLEST_QUORUM || left > size / 2
                ? Optional.empty()
                : Optional.of(FindingCode.QUORUM_AT_RISK.about(
                        member,
                        set.ref(),
                        "%s would be left with %d of its %d members, which is no majority."
                                .formatted(set.ref(), left, size),
                        "Spread the members so that most of them are on other nodes."));
    }

    private Stream<Webhook> webhooksBehind(Outage outage) {
        return context.webhooks().all().filter(webhook -> outage.service().equals(webhook.service()));
    }

    private boolean needsItself(Webhook webhook, Outage outage) {
        return webhook.matchConditions().isEmpty()
                && outage.backends().stream().allMatch(pod -> context.admitsReplacementOf(webhook, pod));
    }
}
