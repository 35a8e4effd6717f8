package dev.careen.plan;

import dev.careen.cluster.model.Owner;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.Workload;
import java.util.stream.Stream;

/** Nothing brings back a pod without a controller. */
final class UnmanagedPod implements Check.Guard {
    @Override
    public Stream<Finding> guard(Pod pod, Scene scene) {
        Owner owner = pod.owner().orElse(null);
        if (owner == null) {
            return Stream.of(unmanaged(pod, pod.ref(), "has no controller"));
        }
        if (pod.surge() != null || !Replicas.isGone(pod.namespace(), owner, scene.cluster())) {
            return Stream.empty();
        }
        Finding finding = unmanaged(
                pod,
                Replicas.subjectOf(pod, scene.cluster()),
                "belongs to " + owner.kind() + " " + owner.name() + ", which is gone");
        // kubectl stops at a missing DaemonSet only. The pods of any deleted owner are about to be collected.
        return Stream.of(owner.is(Workload.DAEMON_SETS.resource()) ? finding : finding.asWarning());
    }

    private static Finding unmanaged(Pod pod, Ref subject, String why) {
        return Code.UNMANAGED_POD.about(
                pod,
                subject,
                pod.ref() + " " + why + ", so nothing brings it back.",
                "Run it from a Deployment or a Job, or accept UNMANAGED_POD to lose it.");
    }
}
