package dev.careen.kube.model.pod;

import dev.careen.util.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A port of the node that a pod takes. */
public record HostPort(String address, String protocol, int port) {
    private static final String ANY_ADDRESS = "0.0.0.0";

    static List<HostPort> allIn(JsonNode spec) {
        // On the host's network a template's container port becomes the pod's host port.
        String field = Json.flag(spec, "hostNetwork") ? "containerPort" : "hostPort";
        Stream<JsonNode> sidecars = spec.path("initContainers")
                .valueStream()
                .filter(init -> Json.text(init, "restartPolicy").equals("Always"));
        return Stream.concat(spec.path("containers").valueStream(), sidecars)
                .flatMap(container -> container.path("ports").valueStream())
                .map(port -> new HostPort(
                        Json.text(port, "hostIP", ANY_ADDRESS),
                        Json.text(port, "protocol", "TCP"),
                        Json.integer(port, field, 0)))
                .filter(port -> port.port > 0)
                .toList();
    }

    public boolean clashesWith(HostPort other) {
        return port == other.port
                && protocol.equals(other.protocol)
                && (address.equals(other.address) || address.equals(ANY_ADDRESS) || other.address.equals(ANY_ADDRESS));
    }
}
