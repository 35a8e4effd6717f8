package dev.careen.quota.manifest;

import static java.util.Objects.requireNonNull;

import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds whose manifests are read beyond their name. */
@SuppressWarnings("ImmutableEnumChecker") // A Resource is a record of strings.
public enum Form {
    POD(Resource.PODS),
    DEPLOYMENT(Workload.DEPLOYMENTS.resource()),
    REPLICA_SET(Workload.REPLICA_SETS.resource()),
    REPLICATION_CONTROLLER(Workload.REPLICATION_CONTROLLERS.resource()),
    STATEFUL_SET(Workload.STATEFUL_SETS.resource()),
    DAEMON_SET(Workload.DAEMON_SETS.resource()),
    JOB(Resource.JOBS),
    CRON_JOB(new Resource("batch", "v1", "cronjobs", "CronJob")),
    SERVICE(Resource.SERVICES),
    CLAIM(PersistentVolumeClaim.KIND.resource()),
    QUOTA(new Resource("", "v1", "resourcequotas", "ResourceQuota")),
    LIMIT_RANGE(new Resource("", "v1", "limitranges", "LimitRange")),
    RUNTIME_CLASS(RuntimeClass.KIND.resource()),
    OTHER(null);

    /** The kinds whose charge depends on their spec. */
    public static final List<Form> PRICED = List.of(
            POD,
            DEPLOYMENT,
            REPLICA_SET,
            REPLICATION_CONTROLLER,
            STATEFUL_SET,
            DAEMON_SET,
            JOB,
            CRON_JOB,
            SERVICE,
            CLAIM);

    private final @Nullable Resource resource;

    Form(@Nullable Resource resource) {
        this.resource = resource;
    }

    public Resource resource() {
        return requireNonNull(resource);
    }

    /** The form whose kind is spelled like this one, in any case. */
    static Optional<Form> resembling(String kind) {
        return Arrays.stream(values())
                .filter(form -> form.resource != null && form.resource.kind().equalsIgnoreCase(kind))
                .findFirst();
    }
}
