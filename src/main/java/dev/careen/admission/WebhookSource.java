package dev.careen.admission;

import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.webhook.Webhooks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Makes consistent reads of the webhook configurations, and downloads them only when their metadata shows a change. */
public final class WebhookSource implements Supplier<Webhooks> {
    public static final Resource MUTATING = new Resource(
            "admissionregistration.k8s.io", "v1", "mutatingwebhookconfigurations", "MutatingWebhookConfiguration");
    public static final Resource VALIDATING = new Resource(
            "admissionregistration.k8s.io", "v1", "validatingwebhookconfigurations", "ValidatingWebhookConfiguration");

    private record Download(List<String> versions, Webhooks webhooks) {}

    private final KubeApi api;
    private volatile Download last = new Download(List.of(), Webhooks.NONE);

    public WebhookSource(KubeApi api) {
        this.api = api;
    }

    @Override
    public Webhooks get() {
        Download known = last;
        if (versions(list(MUTATING, true), list(VALIDATING, true)).equals(known.versions())) {
            return known.webhooks();
        }
        List<JsonNode> mutating = list(MUTATING, false);
        List<JsonNode> validating = list(VALIDATING, false);
        Webhooks merged = Webhooks.merge(mutating, validating);
        last = new Download(versions(mutating, validating), merged);
        return merged;
    }

    private List<JsonNode> list(Resource resource, boolean metadataOnly) {
        List<JsonNode> items = new ArrayList<>();
        api.list(resource.all(), metadataOnly, items::add);
        return items;
    }

    private static List<String> versions(List<JsonNode> mutating, List<JsonNode> validating) {
        return Stream.concat(mutating.stream(), validating.stream())
                .map(ObjectMeta::from)
                .map(meta -> meta.name() + " " + meta.uid() + " " + meta.version())
                .toList();
    }
}
