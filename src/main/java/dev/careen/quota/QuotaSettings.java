package dev.careen.quota;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** With {@code replenish}, the leader keeps every quota's status written. */
@ConfigurationProperties(prefix = "careen.quota", ignoreUnknownFields = false)
record QuotaSettings(@DefaultValue("false") boolean replenish) {}
