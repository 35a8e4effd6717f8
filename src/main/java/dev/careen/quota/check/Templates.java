package dev.careen.quota.check;

import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.util.Json;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Tells whether applying a pod template would change the stored one, and so start a rollout. */
final class Templates {
    private static final Set<String> QUANTITIES = Set.of("requests", "limits", "overhead", "sizeLimit", "divisor");
    private static final Set<String> ZERO_VALUES = Set.of("", "0", "false");

    /** Where false, 0 or an empty text is not the same as absent, so the server keeps it. */
    private static final Set<String> KEPT_WHEN_ZERO = Set.of(
            "labels",
            "annotations",
            "nodeSelector",
            "automountServiceAccountToken",
            "enableServiceLinks",
            "shareProcessNamespace",
            "hostUsers",
            "allowPrivilegeEscalation",
            "privileged",
            "readOnlyRootFilesystem",
            "runAsNonRoot",
            "runAsUser",
            "runAsGroup",
            "fsGroup",
            "optional");

    private Templates() {}

    static boolean same(JsonNode posted, JsonNode stored) {
        return PodSpec.from(posted.path("spec")).equals(PodSpec.from(stored.path("spec")))
                && agrees(posted, stored, false);
    }

    /** The server adds defaults, though never a list, drops empty values, and respells quantities. */
    private static boolean agrees(JsonNode posted, JsonNode stored, boolean quantity) {
        if (posted.isObject()) {
            return posted.propertyStream()
                            .allMatch(field -> !addsKeptValue(field.getKey(), field.getValue(), stored)
                                    && agrees(
                                            field.getValue(),
                                            stored.path(field.getKey()),
                                            quantity || QUANTITIES.contains(field.getKey())))
                    && stored.propertyStream()
                            .noneMatch(field -> field.getValue().isArray() && !posted.has(field.getKey()));
        }
        if (posted.isArray()) {
            boolean same = posted.size() == stored.size();
            for (int i = 0; same && i < posted.size(); i++) {
                same = agrees(posted.path(i), stored.path(i), false);
            }
            return same;
        }
        if (stored.isMissingNode()) {
            return ZERO_VALUES.contains(Json.text(posted));
        }
        return Json.text(posted).equals(Json.text(stored)) || (quantity && sameQuantity(posted, stored));
    }

    private static boolean addsKeptValue(String name, JsonNode posted, JsonNode storedParent) {
        return KEPT_WHEN_ZERO.contains(name)
                && (posted.isObject()
                        ? !posted.propertyNames().stream().allMatch(storedParent.path(name)::has)
                        : !storedParent.has(name));
    }

    private static boolean sameQuantity(JsonNode posted, JsonNode stored) {
        try {
            return Quantity.from(posted).equals(Quantity.from(stored));
        } catch (IllegalArgumentException notOne) {
            return false;
        }
    }
}
