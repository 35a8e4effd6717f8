package dev.careen.plan;

import static java.util.stream.Collectors.toSet;

import dev.careen.admission.Webhook;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.VolumeAttachment;
import dev.careen.cluster.view.Snapshot;
import dev.careen.cluster.view.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What was on a node when its drain began, which "drained" is later measured against.
 *
 * @param volumes the persistent volumes of the leaving pods
 * @param webhooks the ids of the webhooks that had a ready backend
 */
public record Departures(List<Baseline> workloads, List<String> volumes, List<String> webhooks) {
    public Departures {
        workloads = List.copyOf(workloads);
        volumes = List.copyOf(volumes);
        webhooks = List.copyOf(webhooks);
    }

    public static Departures none(Scene scene) {
        Stream<Webhook> served = scene.webhooks()
                .all()
                .filter(webhook ->
                        !webhook.backends(scene.cluster()).orElse(List.of()).isEmpty());
        return new Departures(List.of(), List.of(), served.map(Webhook::id).toList());
    }

    /** With the workloads and volumes of any leaving pod that is not covered yet. The plan is only made if there is one. */
    public Departures covering(String node, Scene scene, Supplier<Plan> plan) {
        List<Pod> leaving = scene.leavingFrom(node);
        Set<String> known =
                workloads.stream().map(baseline -> baseline.owner().uid()).collect(toSet());
        Map<String, List<Pod>> newcomers = new TreeMap<>();
        for (Pod pod : leaving) {
            Replicas.of(pod, scene.cluster())
                    .filter(replicas ->
                            pod.isActive() && !known.contains(replicas.owner().uid()))
                    .ifPresent(replicas -> newcomers
                            .computeIfAbsent(replicas.owner().uid(), any -> new ArrayList<>())
                            .add(pod));
        }
        Stream<Baseline> added = newcomers.values().stream()
                .map(pods -> Baseline.of(
                        Replicas.of(pods.get(0), scene.cluster()).orElseThrow(), pods, plan.get(), scene.now()));
        Stream<String> mounted = leaving.stream().flatMap(pod -> volumesOf(pod, scene.cluster()));
        return new Departures(
                Stream.concat(workloads.stream(), added).toList(),
                Stream.concat(volumes.stream(), mounted).distinct().toList(),
                webhooks);
    }

    /** The volumes that have yet to come off the node. One that a staying pod also uses does not count. */
    public List<Wait> attachedTo(String node, Scene scene) {
        if (volumes.isEmpty()) {
            return List.of();
        }
        Table<VolumeAttachment> attachments = scene.cluster().of(VolumeAttachment.KIND);
        if (!attachments.isKnown()) {
            return List.of(new Wait(
                    new Ref("Node", "", node),
                    "Careen cannot tell whether its volumes are detached: " + attachments.whyUnknown()));
        }
        Set<String> inUse = scene.podsOn(node).stream()
                .filter(pod -> !pod.isTerminal())
                .flatMap(pod -> volumesOf(pod, scene.cluster()))
                .collect(toSet());
        return attachments.by(VolumeAttachment.BY_NODE, node).stream()
                .filter(attachment -> volumes.contains(attachment.volume()) && !inUse.contains(attachment.volume()))
                .map(attachment -> new Wait(
                        Ref.of("VolumeAttachment", attachment),
                        "Volume " + attachment.volume() + " is still attached to " + node + ". "
                                + attachment.detachError()))
                .toList();
    }

    private static Stream<String> volumesOf(Pod pod, Snapshot cluster) {
        return pod.claims().stream()
                .flatMap(name -> cluster.of(Claim.KIND).find(pod.namespace(), name).stream())
                .map(Claim::volume)
                .filter(volume -> !volume.isEmpty());
    }
}
