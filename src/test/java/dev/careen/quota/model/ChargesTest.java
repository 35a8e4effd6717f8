package dev.careen.quota.model;

import static dev.careen.quota.TestNamespace.amounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Table;
import dev.careen.quota.TestNamespace;
import dev.careen.quota.usage.Consumers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChargesTest {
    private static final String ONE_CORE = "spec: " + TestNamespace.requesting("1");

    private final TestNamespace context = new TestNamespace();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            containers add up | {containers: [{resources: {requests: {cpu: 1}}}, {resources: {requests: {cpu: 250m}}}]} | {cpu: 1250m, requests.cpu: 1250m, limits.cpu: 0}
            a limit stands in for a request | {containers: [{resources: {limits: {memory: 1Gi}}}]} | {memory: 1Gi, limits.memory: 1Gi}
            the largest init container | {containers: [{resources: {requests: {cpu: 1}}}], initContainers: [{resources: {requests: {cpu: 3}}}, {resources: {requests: {cpu: 2}}}]} | {cpu: 3}
            a sidecar before an init container | {containers: [{}], initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1}}}, {resources: {requests: {cpu: 2}}}]} | {cpu: 3}
            a sidecar after an init container | {containers: [{}], initContainers: [{resources: {requests: {cpu: 2}}}, {restartPolicy: Always, resources: {requests: {cpu: 1}}}]} | {cpu: 2}
            overhead joins only limits that are set | {overhead: {cpu: 1, memory: 1Mi}, containers: [{resources: {limits: {cpu: 2}}}]} | {cpu: 3, limits.cpu: 3, memory: 1Mi, limits.memory: 0}
            the pod level replaces what it names | {resources: {requests: {cpu: 4}}, containers: [{resources: {requests: {cpu: 1, memory: 1Gi}}}]} | {cpu: 4, memory: 1Gi}
            ephemeral storage | {containers: [{resources: {requests: {ephemeral-storage: 1G}, limits: {ephemeral-storage: 2G}}}]} | {ephemeral-storage: 1G, limits.ephemeral-storage: 2G}
            huge pages | {containers: [{resources: {limits: {hugepages-2Mi: 4Mi}}}]} | {hugepages-2Mi: 4Mi, requests.hugepages-2Mi: 4Mi}
            an extended resource | {containers: [{resources: {limits: {example.com/gpu: 2}}}]} | {requests.example.com/gpu: 2}
            """)
    void pricesAPod(String name, String spec, String expected) {
        context.add(Pod.KIND, "p", "spec: " + spec);

        assertUsed(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            running | status: {phase: Running} | {pods: 1, count/pods: 1, cpu: 1}
            succeeded | status: {phase: Succeeded} | {pods: 0, count/pods: 1, cpu: 0}
            failed | status: {phase: Failed} | {pods: 0, count/pods: 1, cpu: 0}
            at the end of its grace | metadata: {deletionTimestamp: "2030-01-01T11:59:30Z", deletionGracePeriodSeconds: 30} | {pods: 1, cpu: 1}
            past its grace | metadata: {deletionTimestamp: "2030-01-01T11:59:29Z", deletionGracePeriodSeconds: 30} | {pods: 0, count/pods: 1, cpu: 0}
            shrinking | status: {containerStatuses: [{name: main, resources: {requests: {cpu: 2}}}]} | {cpu: 2}
            growing | status: {containerStatuses: [{name: main, resources: {requests: {cpu: 500m}}}]} | {cpu: 1}
            allocated | status: {containerStatuses: [{name: main, resources: {}, allocatedResources: {cpu: 3}}]} | {cpu: 3}
            unable to grow | status: {conditions: [{type: PodResizePending, reason: Infeasible}], containerStatuses: [{name: main, resources: {requests: {cpu: 500m}}}]} | {cpu: 500m}
            """)
    void followsAPodThroughItsLife(String name, String state, String expected) {
        context.add(Pod.KIND, "p", ONE_CORE, state);

        assertUsed(expected);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(delimiter = '|', textBlock = """
            Terminating, operator: Exists | {activeDeadlineSeconds: 5} | 1
            Terminating, operator: Exists | {} | 0
            NotTerminating, operator: Exists | {} | 1
            BestEffort, operator: Exists | {overhead: {cpu: 1}, containers: [{resources: {requests: {cpu: 0, ephemeral-storage: 1}}}]} | 1
            BestEffort, operator: Exists | {initContainers: [{resources: {limits: {memory: 1}}}]} | 0
            NotBestEffort, operator: Exists | {resources: {limits: {cpu: 1}}} | 1
            PriorityClass, operator: In, values: [high] | {priorityClassName: high} | 1
            PriorityClass, operator: In, values: [high] | {priorityClassName: low} | 0
            PriorityClass, operator: NotIn, values: [high] | {} | 1
            PriorityClass, operator: Exists | {} | 0
            PriorityClass, operator: DoesNotExist | {} | 1
            CrossNamespacePodAffinity, operator: Exists | {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {namespaceSelector: {}}}]}}} | 1
            CrossNamespacePodAffinity, operator: Exists | {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}} | 0
            VolumeAttributesClass, operator: DoesNotExist | {} | 0
            """)
    void aScopeChoosesPodsAndNothingElse(String term, String spec, int pods) {
        context.add(Pod.KIND, "p", "spec: " + spec);
        context.add(Service.KIND, "s");
        ResourceQuota quota = context.quota(
                "{hard: {pods: 9, count/services: 9}, scopeSelector: {matchExpressions: [{scopeName: %s}]}}"
                        .formatted(term));

        assertThat(context.count().used(quota)).isEqualTo(amounts("{count/services: 0, pods: " + pods + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {ports: [{}, {}]} | {services: 1, count/services: 1, services.nodeports: 0, services.loadbalancers: 0}
            {type: NodePort, ports: [{}, {}]} | {services.nodeports: 2, services.loadbalancers: 0}
            {type: LoadBalancer, ports: [{}, {}]} | {services.nodeports: 2, services.loadbalancers: 1}
            {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{nodePort: 30000}, {}]} | {services.nodeports: 1}
            """)
    void pricesAService(String spec, String expected) {
        context.add(Service.KIND, "s", "spec: " + spec);

        assertUsed(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {} | {persistentvolumeclaims: 1, requests.storage: 1Gi, gold.storageclass.storage.k8s.io/requests.storage: 1Gi}
            status: {allocatedResources: {storage: 2Gi}} | {requests.storage: 2Gi}
            spec: {resources: {requests: {storage: 1500m}}} | {requests.storage: 2}
            metadata: {annotations: {volume.beta.kubernetes.io/storage-class: tin}} | {gold.storageclass.storage.k8s.io/persistentvolumeclaims: 0, tin.storageclass.storage.k8s.io/persistentvolumeclaims: 1}
            """)
    void pricesAClaim(String change, String expected) {
        context.add(
                PersistentVolumeClaim.KIND,
                "c",
                "spec: {storageClassName: gold, resources: {requests: {storage: 1Gi}}}",
                change);

        assertUsed(expected);
    }

    @Test
    void aClaimIsInTheScopeOfAnyOfItsAttributeClasses() {
        context.add(
                PersistentVolumeClaim.KIND,
                "was-fast",
                "spec: {volumeAttributesClassName: slow}",
                "status: {currentVolumeAttributesClassName: fast}");
        context.add(PersistentVolumeClaim.KIND, "plain");
        ResourceQuota quota = context.quota("""
                {hard: {persistentvolumeclaims: 9},
                 scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [fast]}]}}""");

        assertThat(context.count().used(quota)).isEqualTo(amounts("persistentvolumeclaims: 1"));
    }

    @Test
    void whatCannotBeCountedIsLeftOutAndNeverZero() {
        context.cluster = context.cluster.with(Table.unknown(Service.KIND, "forbidden"));
        ResourceQuota quota = context.quota(
                "{hard: {services: 1, count/widgets.example.com: 1, limits.example.com/gpu: 1, secrets: 1, resourcequotas: 5}}");

        assertThat(context.count().used(quota)).isEqualTo(amounts("{secrets: 0, resourcequotas: 1}"));
        assertThat(context.count().whyNotCounted("services")).contains("forbidden");
        assertThat(context.count().whyNotCounted("count/widgets.example.com")).isPresent();
    }

    @Test
    void consumersAreWorkloadsInTheOrderOfTheirLargestPart() {
        context.add(Workload.REPLICA_SETS, "web-1", TestNamespace.ownedBy("apps/v1", "Deployment", "web"));
        context.add(Pod.KIND, "a", ONE_CORE, TestNamespace.ownedBy("apps/v1", "ReplicaSet", "web-1"));
        context.add(Pod.KIND, "b", ONE_CORE, TestNamespace.ownedBy("apps/v1", "ReplicaSet", "web-1"));
        context.add(Pod.KIND, "debug", ONE_CORE);
        context.add(Pod.KIND, "done", ONE_CORE, "status: {phase: Succeeded}");
        context.add(PersistentVolumeClaim.KIND, "data", "spec: {resources: {requests: {storage: 9Gi}}}");
        ResourceQuota quota = context.quota("{hard: {cpu: 10, requests.storage: 10Gi}}");

        assertThat(new Consumers(context.count(), any -> true).of(quota))
                .map(each -> each.kind() + " " + each.name() + " " + each.used())
                .containsExactly(
                        "PersistentVolumeClaim data {requests.storage=9Gi}",
                        "Deployment web {cpu=2}",
                        "Pod debug {cpu=1}");
        assertThat(new Consumers(context.count(), PersistentVolumeClaim.KIND.resource()::equals).of(quota))
                .map(Consumers.Entry::name)
                .containsExactly("data");
    }

    private void assertUsed(String expected) {
        Amounts used = context.count().used(context.quota("{hard: " + expected + "}"));
        assertThat(used).isEqualTo(amounts(expected));
    }
}
