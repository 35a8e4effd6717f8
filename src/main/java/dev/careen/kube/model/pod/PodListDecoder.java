package dev.careen.kube.model.pod;

import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.model.compute.Container;
import dev.careen.util.Json;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A workload's replicas follow each other in a list and have the same spec, which is then decoded once. */
final class PodListDecoder implements ListDecoder<Pod> {

    private static final String TOKEN_VOLUME = "kube-api-access-";

    /**
     * All that a {@link PodSpec} is decoded from.
     *
     * @param tokenVolume the random name that admission gave the volume of the account's token
     */
    private record Source(JsonNode spec, List<JsonNode> allocated, String tokenVolume) {

        boolean isLike(Source other) {
            Comparator<JsonNode> values = (mine, theirs) -> mine.equals(theirs)
                            || (!tokenVolume.isEmpty()
                                    && !other.tokenVolume.isEmpty()
                                    && tokenVolume.equals(Json.text(mine))
                                    && other.tokenVolume.equals(Json.text(theirs)))
                    ? 0
                    : 1;
            return spec.equals(values, other.spec) && allocated.equals(other.allocated);
        }
    }

    private record Decoded(Source source, PodSpec spec) {}

    private @Nullable Decoded last;

    @Override
    public Pod decode(JsonNode pod) {
        JsonNode spec = pod.path("spec");
        JsonNode status = pod.path("status");
        ObjectNode withoutNode = Json.object();
        spec.forEachEntry(withoutNode::set);
        withoutNode.remove("nodeName");
        var source = new Source(withoutNode, Container.readFrom(status), tokenVolume(spec));
        if (last == null || !source.isLike(last.source())) {
            last = new Decoded(source, PodSpec.from(spec, status));
        }
        return Pod.from(pod, last.spec());
    }

    @Override
    public boolean needsManagedFields(JsonNode metadata) {
        OwnerReference controller = OwnerReference.controllerIn(metadata.path("ownerReferences"));
        return controller == null || controller.isCustom();
    }

    private static String tokenVolume(JsonNode spec) {
        for (JsonNode volume : spec.path("volumes")) {
            if (volume.has("projected") && Json.text(volume, "name").startsWith(TOKEN_VOLUME)) {
                return Json.text(volume, "name");
            }
        }
        return "";
    }
}
