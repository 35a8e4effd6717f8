package dev.careen.plan.check.availability;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.drain.handover.BalancerTargets;
import dev.careen.drain.handover.SurgeObstacle;
import dev.careen.drain.handover.Withdrawal;
import dev.careen.drain.handover.WithdrawalRules;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.NetworkPolicy;
import dev.careen.kube.model.service.Service;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.util.Durations;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod that is told to stop as its endpoint is withdrawn gets requests from proxies that have not yet heard of that. */
public final class DroppedRequestsCheck implements Check.OfReplica {

    private static final String PRE_STOP = "Give its container a preStop sleep of a few seconds";

    private static final String GRANT = "Let the account list and watch ";

    public static boolean isAboutUnknownKind(Finding finding) {
        return finding.code() == FindingCode.DROPS_REQUESTS && finding.remedy().startsWith(GRANT);
    }

    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Pod pod = move.pod();
        boolean drainsConnections = !batch.options().connectionDrain().isZero() && isOfDeployment(move);
        if (!pod.isReady() || (!drainsConnections && pod.spec().hasPreStop())) {
            return Stream.empty();
        }
        for (Service service : WithdrawalRules.servicesOf(pod, batch.cluster())) {
            if (service.hasPorts() && !service.onlyMetrics()) {
                return drainsConnections
                        ? despiteConnectionDrain(move, batch).stream()
                        : Stream.of(note(move, service));
            }
        }
        return Stream.empty();
    }

    private static Finding note(Move move, Service service) {
        return move.finding(
                FindingCode.DROPS_REQUESTS,
                move.subject() + " has no preStop hook, so a pod that exits at once on SIGTERM drops the requests that "
                        + service.ref() + " still sends to it.",
                PRE_STOP
                        + (isOfDeployment(move)
                                ? ". Careen's own drain and its guard need none where they can surge the pod, because of their connectionDrain."
                                : "."));
    }

    private static Optional<Finding> despiteConnectionDrain(Move move, Batch batch) {
        Withdrawal withdrawal = WithdrawalRules.of(move.pod(), batch.cluster());
        SurgeObstacle obstacle = move.surge().obstacle();
        if (obstacle != null && obstacle.cause() == SurgeObstacle.Cause.BY_DESIGN) {
            // Its owner has chosen this, so it is only noted, as for a plain eviction.
            return Optional.of(
                    cannot(move, "it cannot surge, because " + obstacle.why()).as(Severity.INFO));
        }
        if (withdrawal instanceof Withdrawal.Unknown unknown) {
            String message =
                    "Careen cannot see " + unknown.kind() + ", so no pod leaves its Services before it is evicted.";
            return Optional.of(
                    graded(move, message, GRANT + unknown.kind() + ", or give each container a preStop sleep."));
        }
        if (withdrawal instanceof Withdrawal.Impossible impossible) {
            Finding finding = cannot(move, impossible.why());
            Ref policy = impossible.policy();
            String redacted = cannot(move, "a network policy depends on the labels that they select on")
                    .message();
            return Optional.of(
                    policy == null
                            ? finding
                            : finding.restricted(new Finding.Restriction(
                                    "list", NetworkPolicy.KIND.resource(), policy.namespace(), redacted)));
        }
        return obstacle != null
                ? Optional.of(cannot(move, "it cannot surge, because " + obstacle.why()))
                : BalancerTargets.ungated(move.pod(), batch.cluster()).map(service -> ungated(move, service, batch));
    }

    /** The wait is a guess, which matters where no other pod is sure to be a target meanwhile. */
    private static Finding ungated(Move move, Service service, Batch batch) {
        Finding finding = move.finding(
                FindingCode.DROPS_REQUESTS,
                "The load balancer of %s targets pods, and those of %s have no readiness gate. The drain gives it %s to check a replacement, which may not be enough."
                        .formatted(
                                service.ref(),
                                move.subject(),
                                Durations.format(
                                        BalancerTargets.waitFor(batch.options().connectionDrain()))),
                "Add the readiness gate target-health.elbv2.k8s.aws to new pods: kubectl label namespace %s %s=enabled"
                        .formatted(service.namespace(), BalancerTargets.GATE_LABEL));
        boolean allLeave = Replicas.of(move.pod(), batch.cluster())
                .orElseThrow()
                .pods()
                .filter(Pod::isReady)
                .allMatch(batch.context().leaving());
        return allLeave ? finding.asWarning() : finding;
    }

    private static Finding cannot(Move move, String why) {
        return graded(
                move,
                move.pod().ref() + " cannot leave its Services before it is evicted: " + why + ".",
                PRE_STOP + ", or remove that cause.");
    }

    private static Finding graded(Move move, String message, String remedy) {
        Finding finding = move.finding(FindingCode.DROPS_REQUESTS, message, remedy);
        return move.pod().spec().hasPreStop() ? finding.handled("Its preStop hook runs instead.") : finding.asWarning();
    }

    private static boolean isOfDeployment(Move move) {
        return move.subject().kind().equals("Deployment");
    }
}
