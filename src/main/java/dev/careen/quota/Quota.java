package dev.careen.quota;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Address;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.Requirement;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.Kind;
import dev.careen.quota.manifest.Form;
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
public record Quota(Meta meta, Amounts hard, List<Requirement> scopes, Amounts enforced, Amounts recorded)
        implements Stored {
    public static final Kind<Quota> KIND = Kind.of(Form.QUOTA.resource(), Quota::from);

    static Quota from(JsonNode json) {
        Stream<Requirement> named = json.at("/spec/scopes")
                .valueStream()
                .map(scope -> new Requirement(Json.text(scope), "Exists", List.of()));
        Stream<Requirement> selected = json.at("/spec/scopeSelector/matchExpressions")
                .valueStream()
                .map(term -> new Requirement(
                        Json.text(term, "scopeName"), Json.text(term, "operator"), Json.strings(term.path("values"))));
        return new Quota(
                Meta.from(json),
                Amounts.from(json.at("/spec/hard")),
                Stream.concat(named, selected).toList(),
                Amounts.from(json.at("/status/hard")),
                Amounts.from(json.at("/status/used")));
    }

    public Ref ref() {
        return Ref.of(KIND.resource().kind(), this);
    }

    Address address() {
        return KIND.resource().in(namespace()).named(name());
    }

    boolean covers(Charge charge) {
        return scopes.stream().allMatch(charge.meets());
    }

    /** The part of a charge that counts against this quota. */
    Amounts share(Charge charge) {
        return covers(charge) ? charge.amounts().only(hard::has) : Amounts.NONE;
    }

    Amounts share(List<Charge> charges) {
        return charges.stream().map(this::share).reduce(Amounts.NONE, Amounts::plus);
    }

    /** This quota with the spec of a manifest, and still its own status. */
    Quota updatedTo(Quota posted) {
        return new Quota(meta, posted.hard, posted.scopes, enforced, recorded);
    }
}
