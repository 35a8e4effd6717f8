package dev.careen.kube.model.pod;

import dev.careen.util.Json;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Why a container does not run, where the kubelet's reason is a failure and not a step on the way. */
public record StartFailure(String reason, String container, String image) {
    private static final Set<String> OF_IMAGE = Set.of(
            "ImagePullBackOff",
            "ErrImagePull",
            "ErrImageNeverPull",
            "InvalidImageName",
            "ImageInspectError",
            "RegistryUnavailable");
    private static final Set<String> OTHERS = Set.of(
            "CrashLoopBackOff",
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            "PostStartHookError");

    static @Nullable StartFailure firstIn(JsonNode podStatus) {
        for (String field : List.of("initContainerStatuses", "containerStatuses")) {
            for (JsonNode container : podStatus.path(field)) {
                String reason = Json.text(container.path("state").path("waiting"), "reason");
                if (OF_IMAGE.contains(reason) || OTHERS.contains(reason)) {
                    return new StartFailure(reason, Json.text(container, "name"), Json.text(container, "image"));
                }
            }
        }
        return null;
    }

    public boolean isOfImage() {
        return OF_IMAGE.contains(reason);
    }

    @Override
    public String toString() {
        return reason + (isOfImage() ? " for the image " + image : " in the container " + container);
    }
}
