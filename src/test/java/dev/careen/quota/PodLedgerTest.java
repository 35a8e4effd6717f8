package dev.careen.quota;

import static dev.careen.quota.Scene.amounts;
import static dev.careen.quota.Scene.requesting;
import static dev.careen.quota.Scene.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PodSpec;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.quota.PodLedger.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodLedgerTest {
    private final Scene scene = new Scene();

    @Test
    void aFullQuotaAdmitsAReplacementButNoFurtherPod() {
        Pod old = scene.add(Pod.KIND, "old", "spec: " + requesting("1"));
        scene.quota("{hard: {requests.cpu: 1500m, pods: 5}}");
        PodLedger ledger = ledger();

        assertThat(ledger.refusals(old.spec()))
                .containsExactly(new Refusal(
                        new Ref("ResourceQuota", "shop", "q"),
                        "exceeded quota: requests.cpu is short by 500m (requested 1, used 1, hard 1500m)"));
        assertThat(ledger.without(old).refusals(old.spec())).isEmpty();
        assertThat(ledger.without(old).with(old.spec()).refusals(old.spec())).hasSize(1);
    }

    @Test
    void aKeyThatIsOverItsLimitRefusesOnlyWhatAddsToIt() {
        scene.add(Pod.KIND, "big", "spec: " + requesting("4"));
        scene.quota("{hard: {cpu: 1}}");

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
        scene.quota(quota);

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
        scene.add(LimitRange.KIND, "range", "spec: {limits: [" + limit + "]}");

        assertThat(onlyMessage(admitted("containers: [{name: a, resources: " + resources + "}]")))
                .isEqualTo(message);
    }

    @Test
    void defaultsMustNotOutgrowThePodLevel() {
        scene.add(LimitRange.KIND, "range", "spec: {limits: [{type: Container, default: {cpu: 2}}]}");

        assertThat(onlyMessage(admitted("{resources: {limits: {cpu: 3}}, containers: [{name: a}, {name: b}]}")))
                .isEqualTo("with its defaults, the containers request 4 of cpu, but the pod only 3");
    }

    @Test
    void admissionFillsInDefaultsOverheadAndPriority() {
        scene.add(
                LimitRange.KIND,
                "range",
                "spec: {limits: [{type: Container, default: {cpu: 2, memory: 1Gi}, defaultRequest: {cpu: 1}}]}");
        scene.add(
                RuntimeClass.KIND,
                "vm",
                "{overhead: {podFixed: {cpu: 100m}}, scheduling: {nodeSelector: {vm: 'yes'}}}");
        scene.add(PriorityClass.KIND, "usual", "{value: 7, globalDefault: true}");

        PodSpec pod =
                admitted("{runtimeClassName: vm, containers: [{name: a}, {name: b, resources: {limits: {cpu: 3}}}]}");

        assertThat(pod.compute().requests()).isEqualTo(amounts("{cpu: 4100m, memory: 2Gi}"));
        assertThat(pod.compute().limits()).isEqualTo(amounts("{cpu: 5100m, memory: 2Gi}"));
        assertThat(pod.placement().nodeSelector().mentions("vm")).isTrue();
        assertThat(pod.priorityClassName() + pod.priority()).isEqualTo("usual7");
    }

    @Test
    void aSpecToWhichNothingAppliesIsReturnedAsItIs() {
        scene.add(LimitRange.KIND, "range", "spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}");
        PodSpec template = spec("{priorityClassName: gone, containers: [{resources: {requests: {cpu: 1}}}]}");

        assertThat(PodDefaults.apply(scene.cluster, "shop", template)).isSameAs(template);
    }

    private PodLedger ledger() {
        return PodLedger.of(scene.cluster, "shop", Scene.NOW);
    }

    private PodSpec admitted(String template) {
        return PodDefaults.apply(scene.cluster, "shop", spec(template));
    }

    private String onlyMessage(PodSpec pod) {
        assertThat(ledger().refusals(pod)).hasSizeLessThan(2);
        return ledger().refusals(pod).stream().map(Refusal::message).findAny().orElse(null);
    }

    @Test
    void anEndlessGracePeriodIsCountedLikeAnyOther() {
        var endless = new Scene();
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
