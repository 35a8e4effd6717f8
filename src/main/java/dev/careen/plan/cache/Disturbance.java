package dev.careen.plan.cache;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import java.util.List;

/**
 * The changes between two snapshots that the scheduler's filters and scores can see.
 *
 * @param pods those that have changed, both as they were and as they are, and those on a node that has
 * @param nodes the same for nodes, and those on which a pod or a volume has changed
 * @param imagesChanged whether the share of the nodes that have some image may be another
 */
record Disturbance(List<Pod> pods, List<Node> nodes, boolean anyNodeChanged, boolean imagesChanged) {}
