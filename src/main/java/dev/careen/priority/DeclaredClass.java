package dev.careen.priority;

import static java.util.stream.Collectors.joining;

import dev.careen.kube.model.pod.PriorityClass;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A priority class that should exist. */
record DeclaredClass(
        @DefaultValue("") String name,
        @Nullable Integer value,
        @DefaultValue("false") boolean globalDefault,
        @DefaultValue(PriorityClass.PREEMPT) String preemptionPolicy,
        @DefaultValue("") String description) {

    static final List<DeclaredClass> SYSTEM = List.of(
            new DeclaredClass(
                    PriorityClass.NODE_CRITICAL,
                    2_000_001_000,
                    false,
                    PriorityClass.PREEMPT,
                    "Pods that their node cannot do without."),
            new DeclaredClass(
                    PriorityClass.CLUSTER_CRITICAL,
                    2_000_000_000,
                    false,
                    PriorityClass.PREEMPT,
                    "Pods that the cluster cannot do without."));

    boolean isSystem() {
        return SYSTEM.contains(this);
    }

    /** How the class in the cluster differs, or empty. The description is not compared. */
    String differenceFrom(PriorityClass actual) {
        return Stream.of(
                        difference("value", actual.value(), value),
                        difference("globalDefault", actual.globalDefault(), globalDefault),
                        difference("preemptionPolicy", actual.preemptionPolicy(), preemptionPolicy))
                .flatMap(Optional::stream)
                .collect(joining("; "));
    }

    private static Optional<String> difference(String field, Object actual, @Nullable Object declared) {
        return actual.equals(declared)
                ? Optional.empty()
                : Optional.of(field + " is " + actual + ", not the declared " + declared);
    }

    JsonNode toJson() {
        ObjectNode json = PriorityClass.KIND.resource().newObject();
        json.putObject("metadata").put("name", name);
        return json.put("value", value)
                .put("globalDefault", globalDefault)
                .put("preemptionPolicy", preemptionPolicy)
                .put("description", description);
    }
}
