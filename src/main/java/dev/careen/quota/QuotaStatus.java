package dev.careen.quota;

import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.view.ClusterView;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The status that a quota should have. */
record QuotaStatus(Quota quota, Amounts used) {
    /** A key that was not counted keeps its recorded figure, and one that the quota no longer has is dropped. */
    static QuotaStatus of(Quota quota, Amounts counted) {
        return new QuotaStatus(quota, counted.orElse(quota.recorded().only(quota.hard()::has)));
    }

    boolean isWritten() {
        return quota.enforced().equals(quota.hard()) && quota.recorded().equals(used);
    }

    /** Fails with a conflict if the quota has changed since it was read, as it does with every admission. */
    Quota write(KubeApi api, ClusterView view) {
        ObjectNode patch = quota.meta().guardedPatch();
        ObjectNode status = patch.putObject("status");
        replace(status.putObject("hard"), quota.enforced(), quota.hard());
        replace(status.putObject("used"), quota.recorded(), used);
        JsonNode answer = api.mergePatch(quota.address().sub("status"), patch);
        return api.isDryRun() ? Quota.from(answer) : view.observe(Quota.KIND, answer);
    }

    private static void replace(ObjectNode patch, Amounts old, Amounts wanted) {
        old.byName().keySet().forEach(patch::putNull);
        wanted.byName().forEach((key, amount) -> patch.put(key, amount.toString()));
    }
}
