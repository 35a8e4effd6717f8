package dev.careen.web;

import dev.careen.cluster.Settings;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** Who may call, and how much they may ask at once. */
@ConfigurationProperties("careen")
record WebSettings(
        @DefaultValue("token") Auth auth,
        @DefaultValue @Name("http") Limits limits) {
    enum Auth {
        TOKEN,
        NONE
    }

    /**
     * Past these a caller gets 429.
     *
     * @param maxOpenCalls event streams and {@code ?wait} calls together
     * @param maxNewTokens tokens never seen before that are being checked with the API server
     */
    record Limits(
            @DefaultValue("1000") int maxOpenCalls,
            @DefaultValue("32") int maxNewTokens) {
        Limits {
            Settings.positive("careen.http.max-open-calls", maxOpenCalls);
            Settings.positive("careen.http.max-new-tokens", maxNewTokens);
        }
    }
}
