package dev.careen.kube.model.webhook;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One admission webhook.
 *
 * @param id {@code configuration/name/n}, where n counts repeats of the name
 * @param service null for one that is called by URL
 * @param matchConditions the names of its CEL conditions, which Careen does not evaluate
 */
public record Webhook(
        String id,
        String configuration,
        String name,
        boolean mutating,
        boolean failsClosed,
        List<WebhookRule> rules,
        Selector namespaceSelector,
        Selector objectSelector,
        List<String> matchConditions,
        @Nullable Ref service,
        int servicePort,
        @Nullable String url,
        int timeoutSeconds,
        @Nullable Instant caExpiry) {

    static Webhook from(JsonNode json, String configuration, boolean mutating, int repeat) {
        JsonNode client = json.path("clientConfig");
        JsonNode service = client.path("service");
        String name = Json.text(json, "name");
        return new Webhook(
                configuration + "/" + name + "/" + repeat,
                configuration,
                name,
                mutating,
                !Json.text(json, "failurePolicy").equals("Ignore"),
                Json.list(json.path("rules"), WebhookRule::from),
                selector(json.path("namespaceSelector")),
                selector(json.path("objectSelector")),
                Json.list(json.path("matchConditions"), condition -> Json.text(condition, "name")),
                service.isObject()
                        ? new Ref("Service", Json.text(service, "namespace"), Json.text(service, "name"))
                        : null,
                Json.integer(service, "port", 443),
                service.isObject() ? null : Json.text(client, "url"),
                Json.integer(json, "timeoutSeconds", 10),
                expiry(Json.text(client, "caBundle")));
    }

    /** Whether a new pod is sent to it, match conditions aside. */
    public boolean admitsPod(Map<String, String> namespaceLabels, Map<String, String> podLabels) {
        return matches("CREATE", "", namespaceLabels, podLabels);
    }

    /** Whether the scheduler's binding of a new pod is sent to it. */
    public boolean admitsBinding(Map<String, String> namespaceLabels) {
        return matches("CREATE", "binding", namespaceLabels, Map.of());
    }

    /** Whether the kubelet's deletion of a pod that has stopped is sent to it. */
    public boolean admitsDeletion(Map<String, String> namespaceLabels, Map<String, String> podLabels) {
        return matches("DELETE", "", namespaceLabels, podLabels);
    }

    /** Whether an eviction is sent to it. Its object selector sees the Eviction, which has no labels. */
    public boolean admitsEviction(Map<String, String> namespaceLabels) {
        return matches("CREATE", "eviction", namespaceLabels, Map.of());
    }

    /** Whether its rules cover new pods, whichever its selectors then pick. */
    public boolean coversPods() {
        return rules.stream().anyMatch(rule -> rule.coversPods("CREATE", ""));
    }

    public Ref ref() {
        return new Ref(mutating ? "MutatingWebhookConfiguration" : "ValidatingWebhookConfiguration", "", configuration);
    }

    private boolean matches(
            String operation,
            String subresource,
            Map<String, String> namespaceLabels,
            Map<String, String> objectLabels) {
        return namespaceSelector.matches(namespaceLabels)
                && objectSelector.matches(objectLabels)
                && rules.stream().anyMatch(rule -> rule.coversPods(operation, subresource));
    }

    private static Selector selector(JsonNode json) {
        return json.isObject() ? Selector.from(json) : Selector.EVERYTHING;
    }

    /** The last to expire, since a bundle holds the old and the new authority during a rotation. */
    private static @Nullable Instant expiry(String bundle) {
        try {
            var pem = new ByteArrayInputStream(Base64.getDecoder().decode(bundle));
            return CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
                    .map(certificate ->
                            ((X509Certificate) certificate).getNotAfter().toInstant())
                    .max(Comparator.naturalOrder())
                    .orElse(null);
        } catch (CertificateException | IllegalArgumentException unreadable) {
            return null;
        }
    }
}
