package dev.careen.kube.model.pod;

import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A port of the node that a pod takes. */
public record HostPort(String address, String protocol, int port) {
    private static final String ANY_ADDRESS = "0.0.0.0";

    static List<HostPort> allIn(JsonNode spec) {
        // On the host's network a template's container port becomes the pod's host port.
        String field = Json.flag(spec, "hostNetwork") ? "containerPort" : "hostPort";
        List<HostPort> taken = new ArrayList<>();
        for (String list : List.of("containers", "initContainers")) {
            for (JsonNode container : spec.path(list)) {
                boolean keepsRunning = list.equals("containers")
                        || Json.text(container, "restartPolicy").equals("Always");
                for (JsonNode port : container.path("ports")) {
                    if (keepsRunning && Json.integer(port, field, 0) > 0) {
                        taken.add(new HostPort(
                                Json.text(port, "hostIP", ANY_ADDRESS),
                                Json.text(port, "protocol", "TCP"),
                                Json.integer(port, field, 0)));
                    }
                }
            }
        }
        return List.copyOf(taken);
    }

    public boolean clashesWithAny(List<HostPort> others) {
        for (HostPort other : others) {
            if (clashesWith(other)) {
                return true;
            }
        }
        return false;
    }

    public boolean clashesWith(HostPort other) {
        return port == other.port
                && protocol.equals(other.protocol)
                && (address.equals(other.address) || address.equals(ANY_ADDRESS) || other.address.equals(ANY_ADDRESS));
    }
}
