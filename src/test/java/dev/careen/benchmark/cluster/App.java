package dev.careen.benchmark.cluster;

import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Json;
import tools.jackson.databind.node.ObjectNode;

/**
 * A workload of a {@link ProductionCluster}.
 *
 * @param hostPort zero for none
 */
record App(
        String name,
        String namespace,
        Pool pool,
        boolean stateful,
        int millicores,
        int hostPort,
        Rule spread,
        Rule apart) {

    enum Rule {
        NONE,
        PREFERRED,
        REQUIRED
    }

    String selector() {
        return "{matchLabels: {app: %s}}".formatted(name);
    }

    ObjectNode template() {
        ObjectNode template = templateOf(name, millicores, millicores * pool.gibibytes / 20, hostPort);
        Json.merge(
                template, "spec: {nodeSelector: {pool: %s}, tolerations: %s}".formatted(pool.label(), pool.taints()));
        if (spread != Rule.NONE) {
            Json.merge(
                    template,
                    "spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: %s, labelSelector: %s}]}"
                            .formatted(
                                    Node.ZONE,
                                    spread == Rule.REQUIRED ? "DoNotSchedule" : "ScheduleAnyway",
                                    selector()));
        }
        if (apart != Rule.NONE) {
            String term = "{topologyKey: %s, labelSelector: %s}".formatted(Node.HOSTNAME, selector());
            Json.merge(
                    template,
                    "spec: {affinity: {podAntiAffinity: {%s}}}"
                            .formatted(
                                    apart == Rule.REQUIRED
                                            ? "requiredDuringSchedulingIgnoredDuringExecution: [%s]".formatted(term)
                                            : "preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: %s}]"
                                                    .formatted(term)));
        }
        return template;
    }

    /** With the settings and the probe that make up much of a real pod. */
    static ObjectNode templateOf(String app, int millicores, int mebibytes, int hostPort) {
        return Json.object("""
                metadata: {labels: {app: %1$s}}
                spec:
                  serviceAccountName: default
                  containers:
                  - name: main
                    image: sandbox.invalid/%1$s:2.4.1
                    env: [{name: SERVICE, value: %1$s}, {name: LOG_LEVEL, value: info}, {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
                    ports: [{name: http, protocol: TCP, %4$s}]
                    readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
                    resources: {requests: {cpu: %2$dm, memory: %3$dMi}, limits: {memory: %3$dMi}}
                """.formatted(
                        app,
                        millicores,
                        mebibytes,
                        hostPort == 0 ? "containerPort: 8080" : "containerPort: 8080, hostPort: " + hostPort));
    }
}
