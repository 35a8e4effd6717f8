package dev.careen.quota.model;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.PodResources;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.quota.manifest.Form;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A LimitRange: what containers get if they ask for nothing, and the bounds on what anything may ask. */
public record LimitRange(ObjectMeta meta, Amounts defaultRequests, Amounts defaultLimits, List<Bounds> bounds)
        implements KubeObject {
    public static final Kind<LimitRange> KIND = Kind.of(Form.LIMIT_RANGE.resource(), LimitRange::from);

    private static final String CONTAINER = "Container";

    /** The bounds for one type: Container, Pod or PersistentVolumeClaim. */
    public record Bounds(String type, Amounts min, Amounts max, Amounts ratio) {
        private List<String> violations(String who, Amounts requests, Amounts limits) {
            List<String> found = new ArrayList<>();
            min.sorted().forEach((name, least) -> {
                if (!requests.has(name) || least.exceeds(requests.get(name))) {
                    found.add(breach(who, "request", name, requests, "the minimum is " + least));
                } else if (limits.has(name) && least.exceeds(limits.get(name))) {
                    found.add(breach(who, "limit", name, limits, "the minimum is " + least));
                }
            });
            max.sorted().forEach((name, most) -> {
                if (requests.get(name).exceeds(most)) {
                    found.add(breach(who, "request", name, requests, "the maximum is " + most));
                } else if (!limits.has(name) || limits.get(name).exceeds(most)) {
                    found.add(breach(who, "limit", name, limits, "the maximum is " + most));
                }
            });
            ratio.sorted().forEach((name, most) -> {
                Quantity request = requests.get(name);
                Quantity limit = limits.get(name);
                if (request.isZero()
                        || limit.isZero()
                        || limit.value().compareTo(request.value().multiply(most.value())) > 0) {
                    found.add(
                            "%s has a %s limit of %s and a request of %s, but both must be set, at a ratio of at most %s"
                                    .formatted(
                                            who,
                                            name,
                                            limit,
                                            request,
                                            most.value().toPlainString()));
                }
            });
            return found;
        }

        private static String breach(String who, String what, String name, Amounts amounts, String rule) {
            String has = amounts.has(name)
                    ? "a %s %s of %s".formatted(name, what, amounts.get(name))
                    : "no %s %s".formatted(name, what);
            return who + " has " + has + ", but " + rule;
        }
    }

    static LimitRange from(JsonNode json) {
        Amounts requests = Amounts.NONE;
        Amounts limits = Amounts.NONE;
        List<Bounds> bounds = new ArrayList<>();
        for (JsonNode item : json.at("/spec/limits")) {
            var own = new Bounds(
                    Json.text(item, "type"),
                    Amounts.from(item.path("min")),
                    Amounts.from(item.path("max")),
                    Amounts.from(item.path("maxLimitRequestRatio")));
            bounds.add(own);
            if (own.type().equals(CONTAINER)) {
                // The API server fills these in when it stores a range, but a manifest may leave them out.
                limits = Amounts.from(item.path("default")).orElse(own.max());
                requests =
                        Amounts.from(item.path("defaultRequest")).orElse(limits).orElse(own.min());
            }
        }
        return new LimitRange(ObjectMeta.from(json), requests, limits, List.copyOf(bounds));
    }

    public Ref ref() {
        return Ref.of(KIND.resource().kind(), this);
    }

    /** Why a pod that has been given its defaults would be refused. */
    public List<String> violations(PodResources pod) {
        List<String> found = new ArrayList<>();
        pod.all().forEach(container -> {
            String who = "container " + container.name();
            found.addAll(violations(CONTAINER, who, container.requests(), container.limits()));
            defaultLimits.sorted().forEach((name, limit) -> {
                if (container.limits().get(name).equals(limit)
                        && container.requests().get(name).exceeds(limit)) {
                    found.add(Bounds.breach(
                            who, "request", name, container.requests(), "its limit defaults to " + limit));
                }
            });
        });
        if (pod.hasPodLevel() && !defaultRequests.isEmpty()) {
            pod.podLevelFaults().forEach(fault -> found.add("with its defaults, " + fault));
        }
        PodResources own = pod.withOverhead(Amounts.NONE);
        found.addAll(violations("Pod", "the pod", own.requests(), own.limits()));
        return found;
    }

    /** Why a claim of this size would be refused. */
    public List<String> violations(Quantity storage) {
        Amounts size = Amounts.of("storage", storage);
        return violations("PersistentVolumeClaim", "the claim", size, size);
    }

    private List<String> violations(String type, String who, Amounts requests, Amounts limits) {
        return bounds.stream()
                .filter(each -> each.type().equals(type))
                .flatMap(each -> each.violations(who, requests, limits).stream())
                .toList();
    }
}
