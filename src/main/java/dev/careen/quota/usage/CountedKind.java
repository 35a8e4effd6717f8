package dev.careen.quota.usage;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.DeviceClaim;
import dev.careen.quota.model.ObjectCharges;
import dev.careen.quota.model.PodCharges;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kind that quotas count.
 *
 * @param counts whether a quota key is charged by this kind
 * @param terms everything about an object on which its charge depends
 */
public record CountedKind<T extends KubeObject>(
        Kind<T> kind,
        Predicate<String> counts,
        BiFunction<Collection<T>, Instant, List<Charge>> prices,
        Function<T, Object> terms) {
    static final CountedKind<Pod> PODS = new CountedKind<>(
            Pod.KIND,
            PodCharges::isKey,
            PodCharges::ofAll,
            pod -> List.of(pod.spec(), pod.isTerminal(), PodCharges.release(pod)));

    static final CountedKind<Service> SERVICES = new CountedKind<>(
            Service.KIND,
            ObjectCharges::isServiceKey,
            (services, now) -> services.stream().map(ObjectCharges::of).toList(),
            service -> List.of(service.type(), service.nodePorts()));

    static final CountedKind<PersistentVolumeClaim> CLAIMS = new CountedKind<>(
            PersistentVolumeClaim.KIND,
            ObjectCharges::isClaimKey,
            (claims, now) -> claims.stream().map(ObjectCharges::of).toList(),
            claim -> List.of(claim.storageClass(), claim.storage(), claim.attributeClasses()));

    /** A kind that discovery has found. */
    static CountedKind<?> served(Resource resource) {
        return resource.toString().equals(DeviceClaim.RESOURCE)
                ? new CountedKind<>(
                        Kind.of(resource, DeviceClaim::from),
                        DeviceClaim::isKey,
                        (claims, now) ->
                                claims.stream().map(DeviceClaim::charge).toList(),
                        DeviceClaim::devices)
                : counting(Kind.metadataOf(resource));
    }

    /** A kind of which only the number matters. */
    static <T extends KubeObject> CountedKind<T> counting(Kind<T> kind) {
        Charge one = ObjectCharges.one(kind.resource());
        return new CountedKind<>(
                kind, one.amounts()::has, (objects, now) -> List.of(one.times(objects.size())), any -> kind);
    }

    List<Charge> charges(Snapshot cluster, String namespace, Instant now) {
        return prices.apply(cluster.of(kind).in(namespace), now);
    }

    /** Whether a change to an object can change what is used. */
    boolean matters(@Nullable T before, @Nullable T after) {
        return before == null || after == null || !terms.apply(before).equals(terms.apply(after));
    }
}
