package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Interned;
import dev.careen.kube.model.compute.PodResources;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The spec of a pod or a template, without its node. Names that are not set are empty. */
public record PodSpec(
        PodResources compute,
        SchedulingConstraints placement,
        PodVolumes storage,
        String priorityClassName,
        int priority,
        String runtimeClassName,
        boolean hasDeadline,
        long graceSeconds) {

    /** Reads the spec of a template or a manifest. */
    public static PodSpec from(JsonNode spec) {
        return from(spec, MissingNode.getInstance());
    }

    static PodSpec from(JsonNode spec, JsonNode status) {
        return Interned.once(new PodSpec(
                PodResources.from(spec, status),
                SchedulingConstraints.from(spec),
                PodVolumes.from(spec.path("volumes")),
                Json.text(spec, "priorityClassName"),
                Json.integer(spec, "priority", 0),
                Json.text(spec, "runtimeClassName"),
                spec.hasNonNull("activeDeadlineSeconds"),
                spec.path("terminationGracePeriodSeconds").longValue(30)));
    }

    public PodSpec with(PodResources other) {
        return new PodSpec(
                other, placement, storage, priorityClassName, priority, runtimeClassName, hasDeadline, graceSeconds);
    }

    public PodSpec with(SchedulingConstraints other) {
        return new PodSpec(
                compute, other, storage, priorityClassName, priority, runtimeClassName, hasDeadline, graceSeconds);
    }

    public PodSpec with(PodVolumes other) {
        return new PodSpec(
                compute, placement, other, priorityClassName, priority, runtimeClassName, hasDeadline, graceSeconds);
    }

    public PodSpec with(PriorityClass rank) {
        return new PodSpec(
                compute, placement, storage, rank.name(), rank.value(), runtimeClassName, hasDeadline, graceSeconds);
    }

    public PodSpec withDeadline() {
        return new PodSpec(
                compute, placement, storage, priorityClassName, priority, runtimeClassName, true, graceSeconds);
    }
}
