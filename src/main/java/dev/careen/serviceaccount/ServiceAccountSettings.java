package dev.careen.serviceaccount;

import dev.careen.kube.meta.Names;
import dev.careen.util.Settings;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The accounts that every active namespace should have, and whether the leader sees to it by itself. */
@ConfigurationProperties(prefix = "careen.service-accounts", ignoreUnknownFields = false)
record ServiceAccountSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("default") List<String> names) {
    ServiceAccountSettings {
        names.forEach(name -> Settings.require(
                Names.isSubdomain(name),
                "careen.service-accounts.names",
                "has \"" + name + "\", which is not a Kubernetes name"));
        names = names.stream().distinct().toList();
    }
}
