package dev.careen.quota.model;

import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import java.util.Map;
import java.util.Set;

/** What everything but a pod costs. */
public final class ObjectCharges {
    public static final String COUNT = "count/";
    public static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    private static final String NODE_PORTS = "services.nodeports";
    private static final String BALANCERS = "services.loadbalancers";
    private static final String CLAIMS = "persistentvolumeclaims";
    private static final String STORAGE = "requests.storage";

    /** The resources that are also counted under their bare name. */
    private static final Set<String> BARE =
            Set.of("configmaps", "secrets", "replicationcontrollers", "resourcequotas", "services", CLAIMS);

    private ObjectCharges() {}

    /** The charge for merely existing. */
    public static Charge one(Resource resource) {
        Amounts counted = Amounts.of(COUNT + resource, Quantity.ONE);
        String name = resource.toString();
        return Charge.unscoped(BARE.contains(name) ? counted.plus(Amounts.of(name, Quantity.ONE)) : counted);
    }

    public static boolean isServiceKey(String key) {
        return key.equals(NODE_PORTS)
                || key.equals(BALANCERS)
                || one(Resource.SERVICES).amounts().has(key);
    }

    public static Charge of(Service service) {
        var exposure = new Amounts(Map.of(
                NODE_PORTS, Quantity.of(service.nodePorts()),
                BALANCERS, Quantity.of(service.type().equals("LoadBalancer") ? 1 : 0)));
        return Charge.unscoped(one(Resource.SERVICES).amounts().plus(exposure));
    }

    public static boolean isClaimKey(String key) {
        return key.equals(STORAGE)
                || key.endsWith(OF_CLASS + STORAGE)
                || key.endsWith(OF_CLASS + CLAIMS)
                || one(PersistentVolumeClaim.KIND.resource()).amounts().has(key);
    }

    public static Charge of(PersistentVolumeClaim claim) {
        Quantity bytes = claim.storage().roundedUp();
        Amounts cost = one(PersistentVolumeClaim.KIND.resource()).amounts().plus(Amounts.of(STORAGE, bytes));
        if (!claim.storageClass().isEmpty()) {
            String prefix = claim.storageClass() + OF_CLASS;
            cost = cost.plus(new Amounts(Map.of(prefix + CLAIMS, Quantity.ONE, prefix + STORAGE, bytes)));
        }
        return new Charge(cost, scope -> meets(claim.attributeClasses(), scope));
    }

    private static boolean meets(Set<String> attributeClasses, Requirement scope) {
        if (!scope.key().equals("VolumeAttributesClass")) {
            return false;
        }
        return attributeClasses.isEmpty()
                ? scope.matches(Map.of())
                : attributeClasses.stream().anyMatch(name -> scope.matches(Map.of(scope.key(), name)));
    }
}
