package dev.careen.quota.replenish;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.quota.model.ResourceQuota;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The status that a quota should have. */
public record QuotaStatus(ResourceQuota quota, Amounts used) {
    /** A key that was not counted keeps its recorded figure, and one that the quota no longer has is dropped. */
    public static QuotaStatus of(ResourceQuota quota, Amounts counted) {
        return new QuotaStatus(quota, counted.orElse(quota.recorded().only(quota.hard()::has)));
    }

    public boolean isWritten() {
        return quota.enforced().equals(quota.hard()) && quota.recorded().equals(used);
    }

    /** Fails with a conflict if the quota has changed since it was read, as it does with every admission. */
    public ResourceQuota write(KubeApi api, ClusterView view) {
        ObjectNode patch = quota.meta().guardedPatch();
        ObjectNode status = patch.putObject("status");
        replace(status.putObject("hard"), quota.enforced(), quota.hard());
        replace(status.putObject("used"), quota.recorded(), used);
        JsonNode answer = api.mergePatch(quota.address().sub("status"), patch);
        return api.isDryRun() ? ResourceQuota.from(answer) : view.observe(ResourceQuota.KIND, answer);
    }

    private static void replace(ObjectNode patch, Amounts old, Amounts wanted) {
        old.byName().keySet().forEach(patch::putNull);
        wanted.byName().forEach((key, amount) -> patch.put(key, amount.toString()));
    }
}
