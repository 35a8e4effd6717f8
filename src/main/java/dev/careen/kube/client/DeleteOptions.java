package dev.careen.kube.client;

import dev.careen.util.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What to delete and how. An empty UID sets no precondition, and a null grace keeps the object's own. */
public record DeleteOptions(String uid, @Nullable Long gracePeriodSeconds, String propagationPolicy) {
    public static DeleteOptions ofUid(String uid) {
        return new DeleteOptions(uid, null, "");
    }

    public DeleteOptions withGrace(@Nullable Long seconds) {
        return new DeleteOptions(uid, seconds, propagationPolicy);
    }

    public ObjectNode toJson(boolean dryRun) {
        ObjectNode options = Json.object();
        if (!uid.isEmpty()) {
            options.putObject("preconditions").put("uid", uid);
        }
        if (gracePeriodSeconds != null) {
            options.put("gracePeriodSeconds", gracePeriodSeconds);
        }
        if (!propagationPolicy.isEmpty()) {
            options.put("propagationPolicy", propagationPolicy);
        }
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        return options;
    }
}
