package dev.careen.quota;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Valid objects of every priced kind, chosen by a seed. No pod of them can be scheduled, so none changes by itself. */
public final class RandomObjects {
    /** More seeds can be tried with {@code -Dseeds=N}. */
    static List<Integer> seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 2)).boxed().toList();
    }

    private final Random dice;
    private final String own;
    private int serial;

    /** Creates a priority class and a runtime class, both named as the fixture's namespace. */
    public RandomObjects(Fixture fixture, int seed) {
        this.dice = new Random(seed * 7919L);
        this.own = fixture.namespace();
        fixture.apply("""
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 1}
                ---
                {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %1$s}, handler: vm,
                 overhead: {podFixed: {cpu: 30m, memory: 10Mi}}}""".formatted(own));
    }

    public ObjectNode any() {
        return switch (dice.nextInt(8)) {
            case 0 -> service();
            case 1 -> claim();
            case 2 -> object(pick("ConfigMap", "Secret"));
            default -> pod();
        };
    }

    public boolean chance(double probability) {
        return dice.nextDouble() < probability;
    }

    String pick(String... choices) {
        return choices[dice.nextInt(choices.length)];
    }

    private ObjectNode pod() {
        ObjectNode pod = object("Pod");
        ObjectNode spec = pod.putObject("spec").put("schedulerName", "none");
        IntStream.range(0, dice.nextInt(1, 3))
                .forEach(i -> spec.withArray("containers").add(container("c" + i)));
        IntStream.range(0, dice.nextInt(3))
                .mapToObj(i -> chance(0.5) ? container("i" + i).put("restartPolicy", "Always") : container("i" + i))
                .forEach(init -> spec.withArray("initContainers").add(init));
        sometimes(0.3, spec, "activeDeadlineSeconds: 9999");
        sometimes(0.3, spec, "priorityClassName: " + own);
        sometimes(0.2, spec, "runtimeClassName: " + own);
        sometimes(0.2, spec, """
                affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
                  {weight: 1, podAffinityTerm: {topologyKey: zone, namespaces: [other]}}]}}""");
        if (!spec.toString().contains("hugepages")) {
            sometimes(
                    0.15, spec, pick("resources: {requests: {cpu: 8}}", "resources: {limits: {cpu: 9, memory: 9Gi}}"));
        }
        return pod;
    }

    private ObjectNode container(String name) {
        ObjectNode resources = Json.object("{}");
        if (chance(0.8)) {
            sometimes(0.8, resources, "requests: {cpu: " + pick("0", "10m", "0.3", "1") + "}");
            sometimes(0.8, resources, "requests: {memory: " + pick("64Mi", "100M", "0.5Gi", "'129e6'") + "}");
            sometimes(0.3, resources, "limits: {cpu: " + pick("1", "1500m") + "}");
            sometimes(0.3, resources, "limits: {memory: 1Gi}");
            sometimes(0.2, resources, pick("requests", "limits") + ": {ephemeral-storage: 300M}");
            sometimes(0.1, resources, "limits: {example.com/gpu: 1}");
            sometimes(0.1, resources, "limits: {hugepages-2Mi: 4Mi, memory: 1Gi}");
        }
        return Json.object(Map.of("name", name, "image", "sandbox.invalid/app", "resources", resources));
    }

    private ObjectNode service() {
        String type =
                pick("ClusterIP", "NodePort", "LoadBalancer", "LoadBalancer, allocateLoadBalancerNodePorts: false");
        String ports = pick("{port: 80}", "{name: a, port: 80}, {name: b, port: 81}");
        return Json.merge(object("Service"), "spec: {ports: [%s], type: %s}".formatted(ports, type));
    }

    private ObjectNode claim() {
        ObjectNode claim = Json.merge(
                object("PersistentVolumeClaim"),
                "spec: {accessModes: [ReadWriteOnce], storageClassName: %s, resources: {requests: {storage: %s}}}"
                        .formatted(pick("gold", "tin"), pick("1Gi", "3G", "1500Mi")));
        sometimes(0.4, claim, "spec: {volumeAttributesClassName: fast}");
        return claim;
    }

    private ObjectNode object(String kind) {
        return Json.object("{apiVersion: v1, kind: %s, metadata: {name: o%d}}".formatted(kind, serial++));
    }

    private void sometimes(double probability, ObjectNode target, String fragment) {
        if (chance(probability)) {
            Json.merge(target, fragment);
        }
    }
}
