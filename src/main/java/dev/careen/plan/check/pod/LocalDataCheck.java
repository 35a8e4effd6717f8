package dev.careen.plan.check.pod;

import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodVolumes;
import dev.careen.plan.check.Check;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.Replicas;
import dev.careen.util.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** An {@code emptyDir} goes with its pod, which the autoscaler's annotations may declare harmless. */
public final class LocalDataCheck implements Check.Guard {
    private static final String SAFE_VOLUMES = Marks.SAFE_TO_EVICT + "-local-volumes";

    @Override
    public Stream<Finding> guard(Pod pod, DrainContext context) {
        List<String> waived = Arrays.stream(pod.meta().annotation(SAFE_VOLUMES).split(","))
                .map(String::strip)
                .toList();
        List<String> lost = pod.spec().storage().emptyDirs().stream()
                .map(PodVolumes.EmptyDir::name)
                .filter(name -> !waived.contains(name))
                .toList();
        if (lost.isEmpty() || pod.meta().annotation(Marks.SAFE_TO_EVICT).equals("true")) {
            return Stream.empty();
        }
        return Stream.of(FindingCode.LOCAL_DATA.about(
                pod,
                Replicas.subjectOf(pod, context.cluster()),
                pod.ref() + " would lose the data in its emptyDir " + Text.some(lost) + ".",
                "If it is only scratch space, list it in the annotation " + SAFE_VOLUMES + ", or accept LOCAL_DATA."));
    }
}
