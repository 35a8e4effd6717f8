package dev.careen.quota.model;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.quota.manifest.Form;
import dev.careen.util.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A ResourceQuota.
 *
 * @param scopes what an object must meet to be charged, from both {@code scopes} and {@code scopeSelector}
 * @param enforced {@code status.hard}, which follows {@code hard} once a controller has seen it
 * @param recorded {@code status.used}, by which admission goes
 */
public record ResourceQuota(ObjectMeta meta, Amounts hard, List<Requirement> scopes, Amounts enforced, Amounts recorded)
        implements KubeObject {
    public static final Kind<ResourceQuota> KIND = Kind.of(Form.QUOTA.resource(), ResourceQuota::from);

    public static ResourceQuota from(JsonNode json) {
        Stream<Requirement> named = json.at("/spec/scopes")
                .valueStream()
                .map(scope -> new Requirement(Json.text(scope), "Exists", List.of()));
        Stream<Requirement> selected = json.at("/spec/scopeSelector/matchExpressions")
                .valueStream()
                .map(term -> new Requirement(
                        Json.text(term, "scopeName"), Json.text(term, "operator"), Json.strings(term.path("values"))));
        return new ResourceQuota(
                ObjectMeta.from(json),
                Amounts.from(json.at("/spec/hard")),
                Stream.concat(named, selected).toList(),
                Amounts.from(json.at("/status/hard")),
                Amounts.from(json.at("/status/used")));
    }

    public Ref ref() {
        return Ref.of(KIND.resource().kind(), this);
    }

    public Address address() {
        return KIND.resource().in(namespace()).named(name());
    }

    public boolean covers(Charge charge) {
        return scopes.stream().allMatch(charge.meets());
    }

    /** The part of a charge that counts against this quota. */
    public Amounts share(Charge charge) {
        return covers(charge) ? charge.amounts().only(hard::has) : Amounts.NONE;
    }

    public Amounts share(List<Charge> charges) {
        return charges.stream().map(this::share).reduce(Amounts.NONE, Amounts::plus);
    }

    /** This quota with the spec of a manifest, and still its own status. */
    public ResourceQuota updatedTo(ResourceQuota posted) {
        return new ResourceQuota(meta, posted.hard, posted.scopes, enforced, recorded);
    }
}
