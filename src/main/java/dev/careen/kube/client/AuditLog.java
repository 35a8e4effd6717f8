package dev.careen.kube.client;

import dev.careen.kube.meta.Address;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One log line for every change to the cluster, with who asked for it. */
final class AuditLog {
    private static final Logger LOG = LoggerFactory.getLogger("careen.audit");
    private static final Set<String> BOOKKEEPING = Set.of(
            "events",
            "leases.coordination.k8s.io",
            "maintenances.careen.dev/status",
            "selfsubjectreviews.authentication.k8s.io",
            "selfsubjectaccessreviews.authorization.k8s.io");

    private AuditLog() {}

    static void record(String actor, String verb, Address address, Object content, JsonNode answer) {
        log(actor, verb, address, content, answer, "");
    }

    /** For a write that was sent and may have happened, but whose answer was lost. */
    static void recordUnanswered(String actor, String verb, Address address, Object content) {
        log(actor, verb, address, content, Json.tree(content), " outcome=unknown");
    }

    private static void log(
            String actor, String verb, Address address, Object content, JsonNode answer, String outcome) {
        if (BOOKKEEPING.contains(address.what())) {
            return;
        }
        String created = Json.text(answer.path("metadata"), "name");
        Address target = address.name().isEmpty() && !created.isEmpty() ? address.named(created) : address;
        // Whole objects may hold secrets, such as a pod's environment; Careen's patches never do.
        String patch = verb.equals("patch") ? " patch=" + Text.oneLine(Json.write(content), 400) : "";
        LOG.info("caller={} verb={} object={}{}{}", quoted(actor), verb, quoted(target.toString()), outcome, patch);
    }

    private static String quoted(String text) {
        return Json.write(Text.oneLine(text, 400));
    }
}
