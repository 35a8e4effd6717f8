package dev.careen.quota.manifest;

import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.pod.PodSpec;
import java.util.List;
import java.util.stream.Stream;

/** Checks the fields on which a charge depends, where a slip would otherwise read as zero. The rest is not judged. */
final class Shapes {
    private Shapes() {}

    static void check(Form form, Field object) {
        Field spec = object.at("spec");
        switch (form) {
            case POD -> podSpec(spec);
            case REPLICA_SET, REPLICATION_CONTROLLER -> replicated(spec);
            case DEPLOYMENT -> {
                replicated(spec);
                strategy(spec.at("strategy"), "Recreate");
            }
            case STATEFUL_SET -> {
                replicated(spec);
                strategy(spec.at("updateStrategy"), "OnDelete");
                spec.at("ordinals").at("start").count();
                spec.at("volumeClaimTemplates").items().forEach(Shapes::claim);
            }
            case DAEMON_SET -> {
                template(spec);
                strategy(spec.at("updateStrategy"), "OnDelete");
            }
            case JOB -> job(spec);
            case CRON_JOB -> {
                spec.at("suspend").flag();
                job(spec.at("jobTemplate").at("spec"));
            }
            case SERVICE -> service(spec);
            case CLAIM -> claim(object);
            case QUOTA -> quota(spec);
            case LIMIT_RANGE ->
                spec.at("limits")
                        .items()
                        .forEach(item -> Stream.of("min", "max", "default", "defaultRequest", "maxLimitRequestRatio")
                                .forEach(name -> item.at(name).quantities()));
            case RUNTIME_CLASS -> object.at("overhead").at("podFixed").quantities();
            case OTHER -> {}
        }
    }

    private static void replicated(Field spec) {
        spec.at("replicas").count();
        template(spec);
    }

    private static void strategy(Field strategy, String other) {
        strategy.at("type").oneOf("RollingUpdate", other);
        strategy.at("rollingUpdate").at("maxSurge").countOrPercentage();
    }

    private static void job(Field spec) {
        spec.at("parallelism").count();
        spec.at("completions").count();
        spec.at("suspend").flag();
        template(spec);
    }

    private static void template(Field spec) {
        podSpec(spec.required().at("template").required().at("spec"));
    }

    private static void podSpec(Field spec) {
        Field containers = spec.required().at("containers").required();
        containers.check(!containers.items().isEmpty(), "needs at least one container");
        for (Field list : List.of(containers, spec.at("initContainers"))) {
            for (Field container : list.items()) {
                container.at("name").required().text();
                container.at("restartPolicy").oneOf("Always", "OnFailure", "Never");
                resources(container.at("resources"));
            }
        }
        resources(spec.at("resources"));
        spec.at("overhead").quantities();
        if (spec.at("resources").isSet()) {
            List<String> faults = PodSpec.from(spec.value()).compute().podLevelFaults();
            spec.at("resources").check(faults.isEmpty(), String.join("; ", faults));
        }
        spec.at("activeDeadlineSeconds").count();
        spec.at("hostNetwork").flag();
        spec.at("priorityClassName").text();
        spec.at("runtimeClassName").text();
        spec.at("nodeSelector").entries().values().forEach(Field::text);
        spec.at("tolerations").items().forEach(Field::entries);
        for (Field volume : spec.at("volumes").items()) {
            if (volume.at("ephemeral").isSet()) {
                claim(volume.at("ephemeral").at("volumeClaimTemplate").required());
            }
        }
    }

    private static void resources(Field resources) {
        resources
                .entries()
                .forEach((name, field) -> field.check(
                        List.of("requests", "limits", "claims").contains(name),
                        "is not a known field; the fields are claims, limits, requests"));
        resources.at("limits").quantities();
        resources.at("requests").entries().forEach((name, request) -> {
            Quantity asked = request.quantity();
            Field limit = resources.at("limits").at(name);
            if (limit.isSet() && asked.exceeds(limit.quantity())) {
                throw request.wrong("is above its limit of " + limit.quantity());
            }
        });
    }

    private static void claim(Field claim) {
        Field spec = claim.at("spec").required();
        spec.at("storageClassName").text();
        spec.at("volumeAttributesClassName").text();
        spec.at("resources").at("requests").quantities();
        spec.at("resources").at("requests").at("storage").required();
    }

    private static void service(Field spec) {
        spec.at("type").oneOf("ClusterIP", "NodePort", "LoadBalancer", "ExternalName");
        spec.at("allocateLoadBalancerNodePorts").flag();
        spec.at("ports").items().forEach(port -> port.at("nodePort").count());
    }

    private static void quota(Field spec) {
        spec.at("hard").quantities();
        spec.at("scopes").items().forEach(Field::text);
        spec.at("scopeSelector")
                .at("matchExpressions")
                .items()
                .forEach(term -> term.at("values").items());
    }
}
