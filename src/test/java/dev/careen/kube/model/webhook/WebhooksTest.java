package dev.careen.kube.model.webhook;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.MockApi;
import dev.careen.admission.WebhookSource;
import dev.careen.sandbox.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WebhooksTest {
    @Test
    void mergesByConfigurationNameAndKeepsEachOnesOrder() {
        Webhooks merged = Webhooks.merge(
                List.of(
                        Json.of("{metadata: {name: z}, webhooks: [{name: a}]}"),
                        Json.of("{metadata: {name: b}, webhooks: [{name: y}, {name: x}, {name: y}]}")),
                List.of());

        assertThat(merged.mutating()).extracting(Webhook::id).containsExactly("b/y/0", "b/x/0", "b/y/1", "z/a/0");
        assertThat(merged.mutating()).allMatch(Webhook::failsClosed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            resources: [pods]                      | true  | false
            resources: ["*"]                       | true  | false
            resources: [pods/*]                    | true  | true
            resources: [pods/eviction]             | false | true
            resources: ["*/eviction"]              | false | true
            resources: ["*/*"]                     | true  | true
            resources: [pods/status, services]     | false | false
            operations: [UPDATE]                   | false | false
            apiGroups: [apps]                      | false | false
            scope: Cluster                         | false | false
            """)
    void matchesRules(String change, boolean pods, boolean evictions) {
        JsonNode rule = Json.merge(
                Json.object("{operations: ['*'], apiGroups: [''], apiVersions: ['*'], resources: ['*/*']}"), change);
        Webhook webhook = Webhook.from(Json.of(Map.of("rules", List.of(rule))), "c", false, 0);

        assertThat(List.of(webhook.admitsPod(Map.of(), Map.of()), webhook.admitsEviction(Map.of())))
                .containsExactly(pods, evictions);
    }

    @Test
    void downloadsAConfigurationOnlyWhenItHasChanged(@TempDir Path directory) {
        var server = new MockApi();
        try {
            String list =
                    "{\"metadata\": {}, \"items\": [{\"metadata\": {\"name\": \"c\", \"resourceVersion\": \"%d\"}, \"webhooks\": [{\"name\": \"v%<d\"}]}]}";
            var source = new WebhookSource(server.api(directory));
            List<String> seen = new ArrayList<>();
            for (int version : List.of(1, 1, 1, 2, 2)) {
                server.stubFor(get(anyUrl()).willReturn(ok(list.formatted(version))));
                seen.add(source.get().validating().get(0).name());
            }

            assertThat(seen).containsExactly("v1", "v1", "v1", "v2", "v2");
            server.verify(2 * 2, getRequestedFor(anyUrl()).withHeader("Accept", equalTo("application/json")));
        } finally {
            server.stop();
        }
    }
}
