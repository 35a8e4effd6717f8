package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Interned;
import dev.careen.kube.model.compute.PodResources;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The spec of a pod or a template, without its node. Names that are not set are empty.
 *
 * @param runsOnce whether its restart policy lets it end
 * @param hasPreStop whether any of its containers has a preStop hook
 */
public record PodSpec(
        PodResources compute,
        SchedulingConstraints placement,
        PodVolumes storage,
        PodReferences references,
        String priorityClassName,
        int priority,
        String runtimeClassName,
        boolean hasDeadline,
        boolean runsOnce,
        boolean hasPreStop,
        boolean hasReadinessGate,
        long graceSeconds) {
    /** Reads the spec of a template or a manifest. */
    public static PodSpec from(JsonNode spec) {
        return from(spec, MissingNode.getInstance());
    }

    static PodSpec from(JsonNode spec, JsonNode status) {
        return Interned.once(new PodSpec(
                PodResources.from(spec, status),
                SchedulingConstraints.from(spec),
                PodVolumes.from(spec),
                PodReferences.from(spec),
                Json.text(spec, "priorityClassName"),
                Json.integer(spec, "priority", 0),
                Json.text(spec, "runtimeClassName"),
                spec.hasNonNull("activeDeadlineSeconds"),
                !Json.text(spec, "restartPolicy", "Always").equals("Always"),
                hasPreStop(spec.path("containers")) || hasPreStop(spec.path("initContainers")),
                !spec.path("readinessGates").isEmpty(),
                spec.path("terminationGracePeriodSeconds").longValue(30)));
    }

    private static boolean hasPreStop(JsonNode containers) {
        return Json.list(containers, container -> container.path("lifecycle").hasNonNull("preStop"))
                .contains(true);
    }

    public PodSpec with(PodResources other) {
        return with(other, placement, storage);
    }

    public PodSpec with(SchedulingConstraints other) {
        return with(compute, other, storage);
    }

    public PodSpec with(PodVolumes other) {
        return with(compute, placement, other);
    }

    public PodSpec with(PriorityClass rank) {
        return withPriority(rank.name(), rank.value());
    }

    public PodSpec withDeadline() {
        return new PodSpec(
                compute,
                placement,
                storage,
                references,
                priorityClassName,
                priority,
                runtimeClassName,
                true,
                runsOnce,
                hasPreStop,
                hasReadinessGate,
                graceSeconds);
    }

    /** With what decides where the other one runs: its resources, its constraints and its priority. */
    public PodSpec scheduledLike(PodSpec other) {
        return with(other.compute, other.placement, storage).withPriority(other.priorityClassName, other.priority);
    }

    private PodSpec withPriority(String className, int value) {
        return new PodSpec(
                compute,
                placement,
                storage,
                references,
                className,
                value,
                runtimeClassName,
                hasDeadline,
                runsOnce,
                hasPreStop,
                hasReadinessGate,
                graceSeconds);
    }

    private PodSpec with(PodResources resources, SchedulingConstraints constraints, PodVolumes volumes) {
        return new PodSpec(
                resources,
                constraints,
                volumes,
                references,
                priorityClassName,
                priority,
                runtimeClassName,
                hasDeadline,
                runsOnce,
                hasPreStop,
                hasReadinessGate,
                graceSeconds);
    }
}
