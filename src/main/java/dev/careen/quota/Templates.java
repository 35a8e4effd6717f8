package dev.careen.quota;

import dev.careen.cluster.Json;
import dev.careen.cluster.model.PodSpec;
import dev.careen.cluster.model.Quantity;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Tells whether applying a pod template would change the stored one, and so start a rollout. */
final class Templates {
    private static final Set<String> QUANTITIES = Set.of("requests", "limits", "overhead", "sizeLimit", "divisor");
    private static final Set<String> ZERO_VALUES = Set.of("", "0", "false");

    private Templates() {}

    static boolean same(JsonNode posted, JsonNode stored) {
        return PodSpec.from(posted.path("spec")).equals(PodSpec.from(stored.path("spec")))
                && agrees(posted, stored, false);
    }

    /** The server adds defaults, though never a list, drops empty values, and respells quantities. */
    private static boolean agrees(JsonNode posted, JsonNode stored, boolean quantity) {
        if (posted.isObject()) {
            return posted.propertyStream()
                            .allMatch(field -> agrees(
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

    private static boolean sameQuantity(JsonNode posted, JsonNode stored) {
        try {
            return Quantity.from(posted).equals(Quantity.from(stored));
        } catch (IllegalArgumentException notOne) {
            return false;
        }
    }
}
