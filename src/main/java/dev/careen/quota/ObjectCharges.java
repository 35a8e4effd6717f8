package dev.careen.quota;

import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.Quantity;
import dev.careen.cluster.model.Requirement;
import dev.careen.cluster.model.Service;
import java.util.Map;
import java.util.Set;

/** What everything but a pod costs. */
final class ObjectCharges {
    static final String COUNT = "count/";
    static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    private static final String NODE_PORTS = "services.nodeports";
    private static final String BALANCERS = "services.loadbalancers";
    private static final String CLAIMS = "persistentvolumeclaims";
    private static final String STORAGE = "requests.storage";

    /** The resources that are also counted under their bare name. */
    private static final Set<String> BARE =
            Set.of("configmaps", "secrets", "replicationcontrollers", "resourcequotas", "services", CLAIMS);

    private ObjectCharges() {}

    /** The charge for merely existing. */
    static Charge one(Resource resource) {
        Amounts counted = Amounts.of(COUNT + resource, Quantity.ONE);
        String name = resource.toString();
        return Charge.unscoped(BARE.contains(name) ? counted.plus(Amounts.of(name, Quantity.ONE)) : counted);
    }

    static boolean isServiceKey(String key) {
        return key.equals(NODE_PORTS)
                || key.equals(BALANCERS)
                || one(Resource.SERVICES).amounts().has(key);
    }

    static Charge of(Service service) {
        var exposure = new Amounts(Map.of(
                NODE_PORTS, Quantity.of(service.nodePorts()),
                BALANCERS, Quantity.of(service.type().equals("LoadBalancer") ? 1 : 0)));
        return Charge.unscoped(one(Resource.SERVICES).amounts().plus(exposure));
    }

    static boolean isClaimKey(String key) {
        return key.equals(STORAGE)
                || key.endsWith(OF_CLASS + STORAGE)
                || key.endsWith(OF_CLASS + CLAIMS)
                || one(Claim.KIND.resource()).amounts().has(key);
    }

    static Charge of(Claim claim) {
        Quantity bytes = claim.storage().roundedUp();
        Amounts cost = one(Claim.KIND.resource()).amounts().plus(Amounts.of(STORAGE, bytes));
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
