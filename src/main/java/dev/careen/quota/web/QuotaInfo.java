package dev.careen.quota.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.usage.Consumers;
import dev.careen.quota.usage.UsageCount;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A quota, as the routes show it. */
@Schema(name = "Quota")
record QuotaInfo(
        String namespace,
        String name,
        Map<String, Figures> resources,

        @Schema(description = "The ten largest, of the kinds that the caller may list")
        List<Consumers.Entry> consumers,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "After a repair") @Nullable
        Boolean changed) {

    @Schema(name = "QuotaFigures")
    record Figures(
            Quantity hard,

            @Schema(description = "Counted by Careen; null if it cannot be") @Nullable
            Quantity used,

            @Schema(description = "From the quota's status, by which admission goes") @Nullable
            Quantity recorded,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "Why `used` is null") @Nullable
            String notCounted) {}

    static QuotaInfo of(ResourceQuota quota, UsageCount count, Consumers consumers, @Nullable Boolean changed) {
        Amounts used = count.used(quota);
        Map<String, Figures> resources = new TreeMap<>();
        quota.hard()
                .byName()
                .forEach((key, hard) -> resources.put(
                        key,
                        new Figures(
                                hard,
                                used.byName().get(key),
                                quota.recorded().byName().get(key),
                                count.whyNotCounted(key).orElse(null))));
        return new QuotaInfo(quota.namespace(), quota.name(), resources, consumers.of(quota), changed);
    }
}
