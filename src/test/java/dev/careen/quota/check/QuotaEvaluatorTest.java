package dev.careen.quota.check;

import static dev.careen.quota.TestNamespace.amounts;
import static dev.careen.quota.TestNamespace.ownedBy;
import static dev.careen.quota.TestNamespace.requesting;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Table;
import dev.careen.quota.TestNamespace;
import dev.careen.quota.check.QuotaCheckResult.Code;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.sandbox.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaEvaluatorTest {
    private static final String TEMPLATE = "template: {spec: " + requesting("1") + "}";
    private static final String CLAIM = "spec: {resources: {requests: {storage: 1Gi}}}";

    private final TestNamespace context = new TestNamespace();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apps/v1 | Deployment | {replicas: 4, $T} | {cpu: 4, count/deployments.apps: 1, count/replicasets.apps: 1}
            apps/v1 | Deployment | {$T} | {cpu: 1}
            apps/v1 | ReplicaSet | {replicas: 0, $T} | {cpu: 0, count/replicasets.apps: 1}
            v1 | ReplicationController | {replicas: 2, $T} | {cpu: 2, replicationcontrollers: 1}
            apps/v1 | StatefulSet | {replicas: 3, $T, volumeClaimTemplates: [{$C}]} | {cpu: 3, standard.storageclass.storage.k8s.io/requests.storage: 3Gi}
            batch/v1 | Job | {parallelism: 5, completions: 3, $T} | {cpu: 3, count/jobs.batch: 1}
            batch/v1 | Job | {completions: 10, $T} | {pods: 1, count/pods: 10}
            batch/v1 | Job | {suspend: true, $T} | {cpu: 0, count/jobs.batch: 1}
            batch/v1 | CronJob | {jobTemplate: {spec: {parallelism: 2, $T}}} | {cpu: 2, count/jobs.batch: 1}
            batch/v1 | CronJob | {suspend: true, jobTemplate: {spec: {$T}}} | {cpu: 0, count/jobs.batch: 0}
            v1 | Pod | {containers: [{name: a}], volumes: [{ephemeral: {volumeClaimTemplate: {$C}}}]} | {pods: 1, requests.storage: 1Gi}
            v1 | PersistentVolumeClaim | {storageClassName: '', resources: {requests: {storage: 1}}} | {requests.storage: 1, standard.storageclass.storage.k8s.io/requests.storage: 0}
            v1 | Service | {type: LoadBalancer, ports: [{}, {}]} | {services.nodeports: 2}
            v1 | Secret | {} | {secrets: 1, configmaps: 0}
            serving.example.com/v1 | Service | {} | {services: 0}
            """)
    void chargesWhatANewObjectBrings(String apiVersion, String kind, String spec, String expected) {
        assertRequested(manifest(apiVersion, kind, spec), expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            unchanged | {} | {cpu: 0, pods: 0, count/replicasets.apps: 0, count/deployments.apps: 0}
            respelled | {template: {spec: {hostNetwork: false, containers: [{name: main, env: [], resources: {requests: {cpu: 1000m}}}]}}} | {cpu: 0}
            a false that the server keeps | {template: {spec: {automountServiceAccountToken: false}}} | {pods: 1}
            an annotation that says false | {template: {metadata: {annotations: {inject: 'false'}}}} | {pods: 1}
            left to an autoscaler | {replicas: null} | {cpu: 0}
            scaled up | {replicas: 6} | {cpu: 2, count/replicasets.apps: 0}
            scaled down | {replicas: 1} | {cpu: 0}
            a new image | {template: {spec: {containers: [{name: main, image: b, resources: {requests: {cpu: 1}}}]}}} | {cpu: 1, pods: 1, count/replicasets.apps: 1}
            a surge that rounds up | {$NEW, strategy: {rollingUpdate: {maxSurge: 51%}}} | {pods: 3}
            a surge beyond its size | {$NEW, strategy: {rollingUpdate: {maxSurge: 99}}} | {pods: 4}
            no surge | {$NEW, strategy: {rollingUpdate: {maxSurge: 0}}} | {pods: 0}
            recreated | {$NEW, strategy: {type: Recreate}} | {pods: 0}
            larger pods peak at the end | {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 3}}}]}}} | {cpu: 9}
            smaller pods peak at the start | {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 100m}}}]}}} | {cpu: 100m}
            """)
    void chargesAnExistingDeploymentItsIncrease(String name, String change, String expected) {
        String spec = "{replicas: 4, " + TEMPLATE + "}";
        context.add(
                Workload.DEPLOYMENTS, "web", "spec: " + spec, "spec: {template: {spec: {dnsPolicy: ClusterFirst}}}");
        context.add(Workload.REPLICA_SETS, "web-1", ownedBy("apps/v1", "Deployment", "web"));
        for (int i = 0; i < 4; i++) {
            context.add(Pod.KIND, "web-1-" + i, "spec: " + requesting("1"), ownedBy("apps/v1", "ReplicaSet", "web-1"));
        }
        String relabelled = change.replace("$NEW", "template: {metadata: {labels: {version: two}}}");

        assertRequested(manifest("apps/v1", "Deployment", Json.merge(Json.object(spec), relabelled)), expected);
    }

    @Test
    void chargesOtherExistingObjectsTheirIncrease() {
        context.add(Service.KIND, "web", "spec: {type: NodePort, ports: [{}]}");
        context.add(PersistentVolumeClaim.KIND, "web", CLAIM, "spec: {storageClassName: gold}");
        context.add(Pod.KIND, "web", "spec: " + requesting("1"));

        assertRequested(
                manifest("v1", "Service", "{type: LoadBalancer, ports: [{}, {}]}")
                        + manifest("v1", "PersistentVolumeClaim", "{resources: {requests: {storage: 3Gi}}}")
                        + manifest("v1", "Pod", requesting("1.5")),
                "{services: 0, services.nodeports: 1, services.loadbalancers: 1, persistentvolumeclaims: 0,"
                        + " gold.storageclass.storage.k8s.io/requests.storage: 2Gi, pods: 0, cpu: 500m}");
    }

    @Test
    void aPodThatGainsADeadlineIsChargedToItsNewScope() {
        context.add(Pod.KIND, "web", "spec: " + requesting("1"));
        context.quota("{hard: {pods: 0}, scopes: [Terminating]}");

        assertThat(context.check(manifest("v1", "Pod", "{activeDeadlineSeconds: 5, containers: [{name: main}]}"))
                        .fits())
                .isFalse();
    }

    @Test
    void aStatefulSetReusesTheClaimsOfItsOrdinals() {
        for (String name : new String[] {"data-web-0", "data-web-1", "data-web-01", "data-web-x", "data-web-4"}) {
            context.add(PersistentVolumeClaim.KIND, name, CLAIM);
        }
        String spec = "{replicas: 3, ordinals: {start: 1}, $T, volumeClaimTemplates: [{metadata: {name: data}, $C}]}";

        assertRequested(manifest("apps/v1", "StatefulSet", spec), "persistentvolumeclaims: 2");
    }

    @Test
    void aDaemonSetRunsOnEachNodeThatWillHaveIt() {
        String pooled = "metadata: {labels: {pool: a}}";
        context.add(Node.KIND, "plain", pooled);
        context.add(Node.KIND, "cordoned", pooled, taint("node.kubernetes.io/unschedulable"));
        context.add(Node.KIND, "tolerated", pooled, taint("gpu"));
        context.add(Node.KIND, "tainted", pooled, taint("other"));
        context.add(Node.KIND, "elsewhere");
        String pod = "{containers: [{name: a}], nodeSelector: {pool: a}, tolerations: [{key: gpu, operator: Exists}]}";

        assertRequested(manifest("apps/v1", "DaemonSet", "{template: {spec: " + pod + "}}"), "pods: 3");
    }

    @Test
    void saysWhichKeyFallsShortByHowMuch() {
        context.add(Pod.KIND, "old", "spec: " + requesting("1"));
        context.quota("{hard: {cpu: 3500m, pods: 9}}");

        QuotaCheckResult fit = context.check(
                manifest("apps/v1", "Deployment", "{replicas: 2, $T}") + manifest("batch/v1", "Job", "{$T}"));

        assertThat(fit.fits()).isFalse();
        assertThat(fit.reasons()).singleElement().satisfies(reason -> {
            assertThat(reason.key() + " " + reason.shortBy()).isEqualTo("cpu 500m");
            assertThat(reason.message()).contains("Deployment web, Job web", "requested 3, used 1, hard 3500m");
        });
    }

    @Test
    void warnsOfANextRolloutWithoutRoomAndOfPodsThatItCannotCount() {
        context.quota("{hard: {pods: 4}}");

        QuotaCheckResult fit = context.check(
                manifest("apps/v1", "Deployment", "{replicas: 4, $T}") + manifest("example.com/v1", "Rollout", "{$T}"));

        assertThat(fit.fits()).isTrue();
        assertThat(fit.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("Rollout web are not counted"),
                        second -> assertThat(second).contains("next rollout of Deployment web", "pods is short by 1"));
    }

    @Test
    void aKeyThatCannotBeCountedGoesByItsRecordedFigureOrIsUnknown() {
        context.cluster = context.cluster.with(Table.unknown(Service.KIND, "forbidden"));
        String service = manifest("v1", "Service", "{}");

        context.quota("{hard: {services: 2}}");
        assertThat(context.check(service).reasons())
                .map(QuotaCheckResult.Reason::code)
                .containsExactly(Code.USAGE_UNKNOWN);
        context.add(ResourceQuota.KIND, "q", "{spec: {hard: {services: 2}}, status: {used: {services: 1}}}");
        assertThat(context.check(service).fits()).isTrue();
    }

    @Test
    void namesEveryRuleThatRefuses() {
        context.quota("{hard: {memory: 1Gi}}");
        context.add(LimitRange.KIND, "range", "spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 2Gi}}]}");
        String spec =
                "{template: {spec: {priorityClassName: gone, containers: [{name: a}]}}, volumeClaimTemplates: [{$C}]}";

        assertThat(context.check(manifest("apps/v1", "StatefulSet", spec)).reasons())
                .map(QuotaCheckResult.Reason::code)
                .containsExactly(Code.LIMIT_RANGE, Code.CLASS_MISSING, Code.MUST_SPECIFY);
    }

    private void assertRequested(String manifests, String expected) {
        context.quota("{hard: " + Json.of(expected) + "}");
        Amounts requested = new Amounts(context.check(manifests).charges().stream()
                .collect(toMap(QuotaCheckResult.Line::key, QuotaCheckResult.Line::requested)));
        assertThat(requested).isEqualTo(amounts(expected).positive());
    }

    private static String manifest(String apiVersion, String kind, Object spec) {
        return "---\n{apiVersion: %s, kind: %s, metadata: {name: web}, spec: %s}\n"
                .formatted(
                        apiVersion,
                        kind,
                        spec.toString().replace("$T", TEMPLATE).replace("$C", CLAIM));
    }

    private static String taint(String key) {
        return "spec: {taints: [{key: " + key + ", effect: NoSchedule}]}";
    }
}
