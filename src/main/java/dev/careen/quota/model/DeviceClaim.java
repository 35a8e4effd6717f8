package dev.careen.quota.model;

import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.util.Json;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A ResourceClaim, of any version, as quota sees it: the most devices of each class that it could be given. */
public record DeviceClaim(ObjectMeta meta, Amounts devices) implements KubeObject {
    /** The resource's name, whatever its version. */
    public static final String RESOURCE = "resourceclaims.resource.k8s.io";

    private static final String OF_CLASS = ".deviceclass.resource.k8s.io/devices";

    /** What a request for all devices is charged, since no claim can hold more. */
    private static final int MOST_DEVICES = 32;

    public static DeviceClaim from(JsonNode json) {
        return new DeviceClaim(
                ObjectMeta.from(json),
                json.at("/spec/devices/requests")
                        .valueStream()
                        .map(DeviceClaim::worstCase)
                        .reduce(Amounts.NONE, Amounts::plus));
    }

    public static boolean isKey(String key) {
        return key.endsWith(OF_CLASS) || key.equals(ObjectCharges.COUNT + RESOURCE);
    }

    public Charge charge() {
        return Charge.unscoped(devices.plus(Amounts.of(ObjectCharges.COUNT + RESOURCE, Quantity.ONE)));
    }

    /** Only one of {@code firstAvailable} is granted. In v1beta1 the fields of {@code exactly} stand in the request itself. */
    private static Amounts worstCase(JsonNode request) {
        Stream<JsonNode> choices = request.path("firstAvailable").isEmpty()
                ? Stream.of(request.has("exactly") ? request.path("exactly") : request)
                : request.path("firstAvailable").valueStream();
        return choices.map(choice ->
                        Amounts.of(Json.text(choice, "deviceClassName") + OF_CLASS, Quantity.of(count(choice))))
                .reduce(Amounts.NONE, Amounts::max);
    }

    private static long count(JsonNode choice) {
        return Json.text(choice, "allocationMode").equals("All")
                ? MOST_DEVICES
                : choice.path("count").asLong(1);
    }
}
