package dev.careen.quota.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.quota.TestNamespace;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.manifest.Manifests;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.sandbox.Json;
import dev.careen.util.InvalidInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Whatever is posted gets an answer or a 400, and never an unexpected failure. */
class AnyManifestTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 2000);
    private static final String CLAIM =
            "{metadata: {name: data, annotations: {a: b}}, spec: {storageClassName: gold, accessModes: [a], resources: {requests: {storage: 1Gi}}}}";
    private static final String POD = """
            {containers: [{name: a, ports: [{hostPort: 80}], resources: {requests: {cpu: 1}, limits: {cpu: 2}}}],
             initContainers: [{name: b, restartPolicy: Always}], overhead: {cpu: 1}, resources: {limits: {cpu: 4}},
             priority: 1, terminationGracePeriodSeconds: 3, activeDeadlineSeconds: 1, nodeSelector: {a: b},
             tolerations: [{key: a}], topologySpreadConstraints: [{maxSkew: 1, labelSelector: {matchLabels: {a: b}}}],
             affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
               {matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}]}}},
             volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}, ephemeral: {volumeClaimTemplate: %s}}]}""".formatted(CLAIM);
    private static final String WORKLOAD = """
            {replicas: 2, parallelism: 2, completions: 3, suspend: false, ordinals: {start: 1}, backoffLimit: 1,
             strategy: {rollingUpdate: {maxSurge: 50%%}}, updateStrategy: {rollingUpdate: {maxSurge: 1}},
             volumeClaimTemplates: [%s], template: {metadata: {labels: {a: b}}, spec: %s}}""".formatted(CLAIM, POD);
    private static final List<JsonNode> SAMPLES = List.of(
            sample("v1", "Pod", "spec: " + POD),
            sample("apps/v1", "Deployment", "spec: " + WORKLOAD),
            sample("apps/v1", "StatefulSet", "spec: " + WORKLOAD),
            sample("apps/v1", "DaemonSet", "spec: " + WORKLOAD),
            sample("batch/v1", "Job", "spec: " + WORKLOAD),
            sample("batch/v1", "CronJob", "spec: {jobTemplate: {spec: " + WORKLOAD + "}}"),
            sample("v1", "Service", "spec: {type: NodePort, selector: {a: b}, ports: [{nodePort: 1}]}"),
            sample("v1", "PersistentVolumeClaim", "spec: " + Json.of(CLAIM).path("spec")),
            sample("v1", "ResourceQuota", "spec: {hard: {cpu: 1}, scopes: [BestEffort]}"),
            sample("v1", "LimitRange", "spec: {limits: [{type: Container, max: {cpu: 1}, default: {cpu: 1}}]}"),
            sample("node.k8s.io/v1", "RuntimeClass", "overhead: {podFixed: {cpu: 1}}"),
            sample("scheduling.k8s.io/v1", "PriorityClass", "value: 1"));
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "true",
            "-1",
            "0",
            "1.5",
            "2147483647",
            "1e400",
            "1e-999999999",
            "1e999999999",
            "99999999999999999999",
            "\"\"",
            "\"x\"",
            "\"%s\"",
            "\"999999%\"",
            "\"8Ei\"",
            "[]",
            "[null]",
            "[[1]]",
            "{}",
            "{\"\": {}}");
    private static final List<String> ODD_TEXT = List.of(
            "\n",
            "\t",
            " ",
            ":",
            "- ",
            "---\n",
            "[",
            "}",
            "\"",
            "'",
            "&a ",
            "*a",
            "<<: ",
            "!!int ",
            "!x ",
            "? ",
            "|",
            ">9",
            "%YAML 9.9\n",
            "%TAG",
            "\\u",
            "\"\\UFFFFFFFF\"",
            "#",
            "\0",
            "\uFEFF",
            "\uD83D\uDE00",
            "0x",
            "!%zz ");

    private final Random dice = new Random(1);
    private final List<TestNamespace> scenes = List.of(context(false), context(true));

    @Test
    void withAnyValueInAnyField() {
        assertAnsweredOrRefused(sample -> {
            JsonNode copy = sample.deepCopy();
            List<JsonNode> containers = new ArrayList<>();
            gather(copy, containers);
            JsonNode victim = pick(containers);
            if (victim instanceof ObjectNode object) {
                object.put(pick(List.copyOf(object.propertyNames())), "ODD");
            } else {
                ((ArrayNode) victim).set(0, "ODD");
            }
            return (pick(List.of("", "---\n")) + copy.toString().replace("\"ODD\"", pick(ODD_VALUES))).getBytes(UTF_8);
        });
    }

    @Test
    void withAnyDamageToItsText() {
        YAMLMapper yaml = new YAMLMapper();
        assertAnsweredOrRefused(sample -> {
            var text =
                    new StringBuilder(dice.nextBoolean() ? yaml.writeValueAsString(sample) : sample.toPrettyString());
            for (int cuts = dice.nextInt(1, 3); cuts > 0; cuts--) {
                int at = dice.nextInt(text.length());
                text.replace(at, at + pick(List.of(0, 1, 5, 10_000)), pick(ODD_TEXT));
            }
            return text.toString().getBytes(UTF_8);
        });
    }

    private void assertAnsweredOrRefused(Function<JsonNode, byte[]> spoil) {
        int answered = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] body = spoil.apply(pick(SAMPLES));
            try {
                Manifests.read(body, "shop").forEach(AnyManifestTest::decode);
                Json.of(pick(scenes).check(body));
                answered++;
            } catch (InvalidInput refusal) {
                assertThat(refusal.field()).isNotEmpty();
            } catch (RuntimeException failure) {
                throw new AssertionError(new String(body, UTF_8), failure);
            }
        }
        assertThat(answered).isBetween(ROUNDS / 50, ROUNDS * 9 / 10);
    }

    private static void decode(Manifest manifest) {
        List.<Kind<?>>of(
                        ResourceQuota.KIND,
                        LimitRange.KIND,
                        RuntimeClass.KIND,
                        PriorityClass.KIND,
                        PersistentVolumeClaim.KIND)
                .stream()
                .filter(kind -> manifest.is(kind.resource()))
                .forEach(kind -> kind.decode(manifest.json()));
    }

    private static TestNamespace context(boolean populated) {
        TestNamespace context = new TestNamespace();
        context.quota("{hard: {cpu: 9, pods: 9, requests.storage: 9Gi, services: 1}}");
        context.add(
                LimitRange.KIND,
                "range",
                "spec: {limits: [{type: Container, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 2}}]}");
        context.add(Node.KIND, "node", "metadata: {labels: {a: b}}");
        if (populated) {
            Workload.KINDS.forEach(kind -> context.add(kind, "web", "spec: " + WORKLOAD));
            context.add(Pod.KIND, "web", "spec: " + POD, TestNamespace.ownedBy("apps/v1", "StatefulSet", "web"));
            context.add(Service.KIND, "web");
            context.add(PersistentVolumeClaim.KIND, "web");
        }
        return context;
    }

    private static JsonNode sample(String apiVersion, String kind, String rest) {
        return Json.of(
                "{apiVersion: %s, kind: %s, metadata: {name: web, namespace: shop, ownerReferences: [{controller: true}]}, %s}"
                        .formatted(apiVersion, kind, rest));
    }

    private static void gather(JsonNode node, List<JsonNode> containers) {
        if (!node.isEmpty()) {
            containers.add(node);
            node.forEach(child -> gather(child, containers));
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(dice.nextInt(choices.size()));
    }
}
