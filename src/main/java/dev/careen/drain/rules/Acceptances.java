package dev.careen.drain.rules;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import java.util.Optional;
import java.util.regex.Pattern;

/** What has been accepted: by the request, for all or for a part of the cluster, or standing, by annotation. */
public record Acceptances(DrainOptions options, Snapshot cluster) {
    /** Lists are typed with commas or spaces, on several lines, or as JSON. */
    private static final Pattern SEPARATOR = Pattern.compile("\\W+");

    public Finding apply(Finding finding) {
        if (finding.severity() == Severity.INFO) {
            return finding;
        }
        boolean accepted = options.accept().contains(finding.code())
                || (!finding.pods().isEmpty()
                        && finding.pods().stream()
                                .allMatch(key -> cluster.of(Pod.KIND)
                                        .find(key)
                                        .filter(pod -> covers(finding.code(), pod))
                                        .isPresent()));
        return accepted ? finding.accepted() : finding;
    }

    public boolean covers(FindingCode code, Pod pod) {
        return lists(pod, code)
                || Replicas.of(pod, cluster)
                        .map(replicas -> covers(code, replicas))
                        .orElseGet(() -> covers(code, pod.ref()));
    }

    /** A Deployment's annotations are copied to its ReplicaSets and stay there, so only its own count. */
    public boolean covers(FindingCode code, Replicas replicas) {
        Optional<Workload> workload = Replicas.workload(replicas.namespace(), replicas.owner(), cluster);
        return covers(code, replicas.ref())
                || workload.filter(found -> lists(found, code)).isPresent()
                || workload.map(found -> found.meta().controller())
                        .filter(above -> covers(code, new Ref(above.kind(), replicas.namespace(), above.name())))
                        .isPresent();
    }

    private boolean covers(FindingCode code, Ref subject) {
        return options.accept().contains(code)
                || options.exceptions().stream().anyMatch(exception -> exception.covers(code, subject))
                || cluster.of(Namespace.KIND)
                        .find(subject.namespace())
                        .filter(namespace -> lists(namespace, code))
                        .isPresent();
    }

    private static boolean lists(KubeObject object, FindingCode code) {
        String codes = object.meta().annotation(Marks.ACCEPT);
        return !codes.isEmpty() && SEPARATOR.splitAsStream(codes).anyMatch(code.name()::equalsIgnoreCase);
    }
}
