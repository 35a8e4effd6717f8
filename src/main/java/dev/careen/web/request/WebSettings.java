package dev.careen.web.request;

import dev.careen.util.Settings;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** Who may call, and how much they may ask at once. */
@ConfigurationProperties("careen")
public record WebSettings(
        @DefaultValue("token") Auth auth,
        @DefaultValue @Name("http") Limits limits) {
    public enum Auth {
        TOKEN,
        NONE
    }

    /**
     * Past these a caller gets 429.
     *
     * @param maxOpenCalls event streams and {@code ?wait} calls together
     * @param maxNewTokens tokens never seen before that are being checked with the API server
     */
    public record Limits(
            @DefaultValue("1000") int maxOpenCalls,
            @DefaultValue("32") int maxNewTokens) {
        public Limits {
            Settings.positive("careen.http.max-open-calls", maxOpenCalls);
            Settings.positive("careen.http.max-new-tokens", maxNewTokens);
        }
    }
}
