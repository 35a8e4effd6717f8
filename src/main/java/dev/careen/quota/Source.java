package dev.careen.quota;

import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Service;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.Kind;
import dev.careen.cluster.view.Snapshot;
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
record Source<T extends Stored>(
        Kind<T> kind,
        Predicate<String> counts,
        BiFunction<Collection<T>, Instant, List<Charge>> prices,
        Function<T, Object> terms) {
    static final Source<Pod> PODS = new Source<>(
            Pod.KIND,
            PodCharges::isKey,
            PodCharges::ofAll,
            pod -> List.of(pod.spec(), pod.isTerminal(), PodCharges.release(pod)));

    static final Source<Service> SERVICES = new Source<>(
            Service.KIND,
            ObjectCharges::isServiceKey,
            (services, now) -> services.stream().map(ObjectCharges::of).toList(),
            service -> List.of(service.type(), service.nodePorts()));

    static final Source<Claim> CLAIMS = new Source<>(
            Claim.KIND,
            ObjectCharges::isClaimKey,
            (claims, now) -> claims.stream().map(ObjectCharges::of).toList(),
            claim -> List.of(claim.storageClass(), claim.storage(), claim.attributeClasses()));

    /** A kind of which only the number matters. */
    static <T extends Stored> Source<T> counting(Kind<T> kind) {
        Charge one = ObjectCharges.one(kind.resource());
        return new Source<>(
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
