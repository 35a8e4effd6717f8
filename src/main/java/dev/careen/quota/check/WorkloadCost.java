package dev.careen.quota.check;

import dev.careen.kube.meta.IntOrPercent;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.quota.check.WorkloadUpdate.Style;
import dev.careen.quota.manifest.Form;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.ObjectCharges;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a workload's controller would create once its manifest is applied. */
final class WorkloadCost {
    private static final Resource REVISIONS = new Resource("apps", "v1", "controllerrevisions", "ControllerRevision");

    private final Manifest manifest;
    private final TargetNamespace target;
    private final Form form;
    private final JsonNode stored;
    private final JsonNode spec;
    private final JsonNode template;
    private final PodSpec pod;
    private final boolean revised;

    WorkloadCost(Manifest manifest, TargetNamespace target) {
        this.manifest = manifest;
        this.target = target;
        this.form = manifest.form();
        this.stored = target.storedAs(manifest);
        this.spec = form == Form.CRON_JOB ? manifest.spec().at("/jobTemplate/spec") : manifest.spec();
        this.template = spec.path("template");
        this.pod = target.admitted(template.path("spec"));
        this.revised = stored.isMissingNode() || !Templates.same(template, stored.at("/spec/template"));
    }

    ManifestCost demand() {
        long wanted = wanted();
        List<PersistentVolumeClaim> ephemeral = ManifestCosts.ephemeralClaims(template.path("spec"), target);
        var batching = new WorkloadUpdate(
                style(), presentPods(), ManifestCosts.chargesOf(pod, ephemeral), wanted, surge(wanted));
        List<PersistentVolumeClaim> claims = new ArrayList<>(batching.created() > 0 ? ephemeral : List.of());
        List<Charge> fixed = new ArrayList<>();
        if (stored.isMissingNode()) {
            fixed.add(ObjectCharges.one(form.resource()));
        }
        otherCreatedKind(wanted).map(ObjectCharges::one).ifPresent(fixed::add);
        long later = form == Form.JOB && stored.isMissingNode() && wanted > 0
                ? Json.integer(spec, "completions", 0) - wanted
                : 0;
        if (later > 0) {
            // A Job's finished pods stay, and so do their claims.
            fixed.add(ObjectCharges.one(Resource.PODS).times(later));
            ephemeral.forEach(claim -> fixed.add(ObjectCharges.of(claim).times(later)));
        }
        if (form == Form.STATEFUL_SET) {
            for (JsonNode json : spec.path("volumeClaimTemplates")) {
                PersistentVolumeClaim claim = target.admittedClaim(json);
                long missing = wanted - presentClaims(claim.name(), wanted);
                if (missing > 0) {
                    claims.add(claim);
                    fixed.add(ObjectCharges.of(claim).times(missing));
                }
            }
        }
        Optional<PodSpec> admitted = batching.created() > 0 ? Optional.of(pod) : Optional.empty();
        return new ManifestCost(manifest, fixed, batching.stages(), batching.nextSurge(), admitted, claims);
    }

    private long wanted() {
        return switch (form) {
            case DAEMON_SET -> DaemonNodes.count(target.cluster(), template.path("spec"), pod);
            case JOB -> jobPods(stored.path("status"));
            case CRON_JOB -> Json.flag(manifest.spec(), "suspend") ? 0 : jobPods(Json.object());
            // A manifest without replicas leaves them to an autoscaler.
            default -> Json.integer(spec, "replicas", Json.integer(stored.path("spec"), "replicas", 1));
        };
    }

    private int jobPods(JsonNode status) {
        ObjectNode job = Json.object().set("spec", spec);
        return Workload.JOBS
                .decode(status.isObject() ? job.set("status", status) : job)
                .wanted();
    }

    private Style style() {
        if (form == Form.CRON_JOB) {
            return Style.RECREATE;
        }
        JsonNode status = stored.path("status");
        boolean underWay = form == Form.DEPLOYMENT
                && Json.integer(status, "updatedReplicas", 0) < Json.integer(status, "replicas", 0);
        if (stored.isMissingNode() || !(revised || underWay) || strategy().isEmpty()) {
            return Style.SCALE;
        }
        return switch (strategy()) {
            case "Recreate" -> Style.RECREATE;
            case "OnDelete" -> Style.SCALE;
            default -> Style.ROLL;
        };
    }

    /** Empty for a kind that never replaces its pods. */
    private String strategy() {
        return switch (form) {
            case DEPLOYMENT, STATEFUL_SET, DAEMON_SET -> Json.text(strategyFields(), "type", "RollingUpdate");
            default -> "";
        };
    }

    private JsonNode strategyFields() {
        return spec.path(form == Form.DEPLOYMENT ? "strategy" : "updateStrategy");
    }

    private long surge(long wanted) {
        if (form == Form.STATEFUL_SET || !strategy().equals("RollingUpdate")) {
            return 0;
        }
        JsonNode rolling = strategyFields().path("rollingUpdate");
        String surge = Json.text(rolling, "maxSurge", form == Form.DEPLOYMENT ? "25%" : "0");
        return IntOrPercent.parse(surge)
                .map(amount -> amount.roundedUp(wanted))
                .orElseGet(() -> rolling.path("maxSurge").longValue(0));
    }

    /** What its controller creates besides pods and claims. */
    private Optional<Resource> otherCreatedKind(long wanted) {
        return switch (form) {
            case DEPLOYMENT -> Optional.of(Workload.REPLICA_SETS.resource()).filter(any -> revised);
            case STATEFUL_SET, DAEMON_SET -> Optional.of(REVISIONS).filter(any -> revised);
            case CRON_JOB -> Optional.of(Resource.JOBS).filter(any -> wanted > 0);
            default -> Optional.empty();
        };
    }

    private List<List<Charge>> presentPods() {
        String uid = Json.text(stored.at("/metadata/uid"));
        Stream<Workload> between = switch (form) {
            case DEPLOYMENT -> target.cluster().of(Workload.REPLICA_SETS).by(Workload.BY_OWNER, uid).stream();
            case CRON_JOB ->
                target.cluster().of(Workload.JOBS).in(target.namespace()).stream()
                        .filter(job -> Workload.BY_OWNER.keysOf(job).contains(uid));
            default -> Stream.empty();
        };
        return Stream.concat(Stream.of(uid), between.map(each -> each.meta().uid()))
                .flatMap(owner -> target.cluster().of(Pod.KIND).by(Pod.BY_OWNER, owner).stream())
                .filter(Pod::isActive)
                .map(present -> ManifestCosts.chargesOf(present.spec(), ephemeralClaimsOf(present)))
                .toList();
    }

    private List<PersistentVolumeClaim> ephemeralClaimsOf(Pod present) {
        return present.spec().storage().ephemeral().stream()
                .flatMap(volume -> target
                        .cluster()
                        .of(PersistentVolumeClaim.KIND)
                        .find(target.namespace(), present.name() + "-" + volume)
                        .stream())
                .toList();
    }

    /** A StatefulSet's claims outlive its pods, and even itself. */
    private long presentClaims(String claimTemplate, long wanted) {
        String prefix = claimTemplate + "-" + manifest.name() + "-";
        long first = Json.integer(spec.path("ordinals"), "start", 0);
        return target.cluster().of(PersistentVolumeClaim.KIND).in(target.namespace()).stream()
                .filter(claim -> claim.name().startsWith(prefix))
                .map(claim -> claim.name().substring(prefix.length()))
                .filter(ordinal -> ordinal.matches("0|[1-9]\\d{0,9}"))
                .mapToLong(Long::parseLong)
                .filter(ordinal -> ordinal >= first && ordinal < first + wanted)
                .count();
    }
}
