package dev.careen.trigger.model;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a trigger can see on a node. The planner's record of a node keeps neither others' annotations nor conditions' times. */
public record NodeSignals(
        ObjectMeta meta,
        Map<String, String> annotations,
        Map<String, State> conditions,
        Map<String, List<String>> taints)
        implements KubeObject {
    public record State(String status, @Nullable Instant since) {}

    public static final Kind<NodeSignals> KIND = Kind.of(Resource.NODES, NodeSignals::from);

    /** A longer value is cut, as no trigger can name it. */
    private static final int LONGEST_VALUE = 256;

    public static NodeSignals from(JsonNode json) {
        return new NodeSignals(
                ObjectMeta.from(json),
                Json.map(
                        json.at("/metadata/annotations"),
                        value -> Json.text(value)
                                .substring(0, Math.min(Json.text(value).length(), LONGEST_VALUE))),
                json.at("/status/conditions")
                        .valueStream()
                        .collect(toMap(
                                each -> Json.text(each, "type").intern(),
                                each -> new State(
                                        Json.text(each, "status").intern(), Json.time(each, "lastTransitionTime")),
                                (first, same) -> first)),
                json.at("/spec/taints")
                        .valueStream()
                        .collect(groupingBy(
                                each -> Json.text(each, "key"), mapping(each -> Json.text(each, "value"), toList()))));
    }
}
