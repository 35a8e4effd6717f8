package dev.careen.kube.model.pod;

import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.model.compute.Container;
import dev.careen.util.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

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
            return hasFieldsLike(spec, other.spec, other, true) && allocated.equals(other.allocated);
        }

        @SuppressWarnings("ReferenceEquality") // Equal parts are mostly shared, and equals would read all of them.
        private boolean isLike(JsonNode mine, JsonNode theirs, Source other) {
            if (mine == theirs) {
                return true;
            }
            if (mine.isArray() && theirs.isArray()) {
                boolean like = mine.size() == theirs.size();
                for (int i = 0; like && i < mine.size(); i++) {
                    like = isLike(mine.get(i), theirs.get(i), other);
                }
                return like;
            }
            if (mine.isObject() && theirs.isObject()) {
                return hasFieldsLike(mine, theirs, other, false);
            }
            return mine.equals(theirs)
                    || (!tokenVolume.isEmpty()
                            && !other.tokenVolume.isEmpty()
                            && tokenVolume.equals(Json.text(mine))
                            && other.tokenVolume.equals(Json.text(theirs)));
        }

        /** The node's name is no part of a {@link PodSpec}. */
        private boolean hasFieldsLike(JsonNode mine, JsonNode theirs, Source other, boolean isSpec) {
            for (Map.Entry<String, JsonNode> field : mine.properties()) {
                JsonNode their = theirs.get(field.getKey());
                if (their == null
                        || !((isSpec && field.getKey().equals("nodeName")) || isLike(field.getValue(), their, other))) {
                    return false;
                }
            }
            return mine.size() == theirs.size();
        }
    }

    private record Decoded(Source source, PodSpec spec) {}

    private @Nullable Decoded last;

    @Override
    public Pod decode(JsonNode pod) {
        JsonNode spec = pod.path("spec");
        JsonNode status = pod.path("status");
        var source = new Source(spec, Container.readFrom(status), tokenVolume(spec));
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
