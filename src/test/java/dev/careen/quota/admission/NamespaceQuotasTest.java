package dev.careen.quota.admission;

import static dev.careen.quota.TestNamespace.amounts;
import static dev.careen.quota.TestNamespace.requesting;
import static dev.careen.quota.TestNamespace.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.quota.TestNamespace;
import dev.careen.quota.admission.NamespaceQuotas.Refusal;
import dev.careen.quota.model.LimitRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamespaceQuotasTest {
    private final TestNamespace context = new TestNamespace();

    @Test
    void aFullQuotaAdmitsAReplacementButNoFurtherPod() {
        Pod old = context.add(Pod.KIND, "old", "spec: " + requesting("1"));
        context.quota("{hard: {requests.cpu: 1500m, pods: 5}}");
        NamespaceQuotas ledger = ledger();

        assertThat(ledger.refusals(old.spec()))
                .containsExactly(new Refusal(
                        new Ref("ResourceQuota", "shop", "q"),
                        "exceeded quota: requests.cpu is short by 500m (requested 1, used 1, hard 1500m)"));
        assertThat(ledger.without(old).refusals(old.spec())).isEmpty();
        assertThat(ledger.without(old).with(old.spec()).refusals(old.spec())).hasSize(1);
    }

    @Test
    void aKeyThatIsOverItsLimitRefusesOnlyWhatAddsToIt() {
        context.add(Pod.KIND, "big", "spec: " + requesting("4"));
        context.quota("{hard: {cpu: 1}}");

        assertThat(ledger().refusals(spec(requesting("0")))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {hard: {cpu: 9, limits.memory: 9Gi}} | {containers: [{name: b, resources: {limits: {memory: 1Gi}}}], initContainers: [{name: a}]} | must specify cpu for: a,b; limits.memory for: a
            {hard: {requests.cpu: 9}} | {containers: [{name: a, resources: {limits: {cpu: 1}}}]} |
            {hard: {requests.cpu: 9}} | {resources: {limits: {memory: 1Gi}}, containers: [{name: a}]} |
            {hard: {requests.cpu: 9}, scopes: [Terminating]} | {containers: [{name: a}]} |
            {hard: {requests.ephemeral-storage: 1Gi}} | {containers: [{name: a}]} |
            """)
    void containersMustSpecifyWhatAQuotaLimits(String quota, String pod, String message) {
        context.quota(quota);

        assertThat(onlyMessage(spec(pod))).isEqualTo(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: Container, min: {cpu: 200m}} | {requests: {cpu: 100m}} | container a has a cpu request of 100m, but the minimum is 200m
            {type: Container, min: {cpu: 200m}} | {} |
            {type: Container, max: {cpu: 1}} | {limits: {cpu: 2}, requests: {cpu: 1}} | container a has a cpu limit of 2, but the maximum is 1
            {type: Container, default: {cpu: 1}} | {requests: {cpu: 2}} | container a has a cpu request of 2, but its limit defaults to 1
            {type: Container, maxLimitRequestRatio: {cpu: 2}} | {limits: {cpu: 2}, requests: {cpu: 1}} |
            {type: Container, maxLimitRequestRatio: {cpu: 1.5}} | {limits: {cpu: 2}, requests: {cpu: 1}} | container a has a cpu limit of 2 and a request of 1, but both must be set, at a ratio of at most 1.5
            {type: Pod, max: {memory: 1Gi}} | {} | the pod has no memory limit, but the maximum is 1Gi
            """)
    void aLimitRangeBoundsWhatIsAsked(String limit, String resources, String message) {
        context.add(LimitRange.KIND, "range", "spec: {limits: [" + limit + "]}");

        assertThat(onlyMessage(admitted("containers: [{name: a, resources: " + resources + "}]")))
                .isEqualTo(message);
    }

    @Test
    void defaultsMustNotOutgrowThePodLevel() {
        context.add(LimitRange.KIND, "range", "spec: {limits: [{type: Container, default: {cpu: 2}}]}");

        assertThat(onlyMessage(admitted("{resources: {limits: {cpu: 3}}, containers: [{name: a}, {name: b}]}")))
                .isEqualTo("with its defaults, the containers request 4 of cpu, but the pod only 3");
    }

    @Test
    void admissionFillsInDefaultsOverheadAndPriority() {
        context.add(
                LimitRange.KIND,
                "range",
                "spec: {limits: [{type: Container, default: {cpu: 2, memory: 1Gi}, defaultRequest: {cpu: 1}}]}");
        context.add(
                RuntimeClass.KIND,
                "vm",
                "{overhead: {podFixed: {cpu: 100m}}, scheduling: {nodeSelector: {vm: 'yes'}}}");
        context.add(PriorityClass.KIND, "usual", "{value: 7, globalDefault: true}");

        PodSpec pod =
                admitted("{runtimeClassName: vm, containers: [{name: a}, {name: b, resources: {limits: {cpu: 3}}}]}");

        assertThat(pod.compute().requests()).isEqualTo(amounts("{cpu: 4100m, memory: 2Gi}"));
        assertThat(pod.compute().limits()).isEqualTo(amounts("{cpu: 5100m, memory: 2Gi}"));
        assertThat(pod.placement().nodeSelector().mentions("vm")).isTrue();
        assertThat(pod.priorityClassName() + pod.priority()).isEqualTo("usual7");
    }

    @Test
    void aSpecToWhichNothingAppliesIsReturnedAsItIs() {
        context.add(LimitRange.KIND, "range", "spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}");
        PodSpec template = spec("{priorityClassName: gone, containers: [{resources: {requests: {cpu: 1}}}]}");

        assertThat(PodDefaults.apply(context.cluster, "shop", template)).isSameAs(template);
    }

    private NamespaceQuotas ledger() {
        return NamespaceQuotas.of(context.cluster, "shop", TestNamespace.NOW);
    }

    private PodSpec admitted(String template) {
        return PodDefaults.apply(context.cluster, "shop", spec(template));
    }

    private String onlyMessage(PodSpec pod) {
        assertThat(ledger().refusals(pod)).hasSizeLessThan(2);
        return ledger().refusals(pod).stream().map(Refusal::message).findAny().orElse(null);
    }

    @Test
    void anEndlessGracePeriodIsCountedLikeAnyOther() {
        var endless = new TestNamespace();
        endless.quota("{hard: {pods: 1}}");
        endless.add(
                Pod.KIND,
                "slow",
                "metadata: {deletionTimestamp: '2020-01-01T00:00:00Z', deletionGracePeriodSeconds: 9223372036854775807}");

        assertThat(endless.check("{apiVersion: v1, kind: Pod, metadata: {name: next}, spec: {containers: [{name: a}]}}")
                        .fits())
                .isFalse();
    }
}
