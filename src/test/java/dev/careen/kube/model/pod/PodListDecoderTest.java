package dev.careen.kube.model.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.ListDecoder;
import dev.careen.sandbox.Json;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A pod that follows a replica in a list is decoded as it would be alone. */
class PodListDecoderTest {

    private static final String REPLICA = """
            metadata: {namespace: shop, name: web-%1$s}
            spec:
              nodeName: node-%1$s
              nodeSelector: {pool: node-1, nodeName: x}
              containers: [{name: main, resources: {requests: {cpu: 1}}, volumeMounts: [{name: kube-api-access-%1$s, mountPath: /token}]}]
              volumes: [{name: kube-api-access-%1$s, projected: {sources: [{configMap: {name: kube-root-ca.crt}}]}}]
            status: {containerStatuses: [{name: main, containerID: id-%1$s, resources: {requests: {cpu: 1}}}]}
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "spec: {nodeSelector: {pool: node-2}}",
                "spec: {nodeSelector: {nodeName: y}}",
                "spec: {priority: 5}",
                "spec: {nodeSelector: null}",
                "spec: {volumes: [{name: kube-api-access-2, emptyDir: {}}]}",
                "spec: {volumes: [{name: kube-api-access-2, projected: {sources: [{configMap: {name: other}}]}}]}",
                "status: {containerStatuses: [{name: main, resources: {requests: {cpu: 3}}}]}",
                "status: {containerStatuses: [{name: main, resources: {requests: {cpu: 1}}, allocatedResources: {cpu: 2}}]}",
            })
    void withThisDifference(String difference) {
        JsonNode first = Json.object(REPLICA.formatted(1));
        JsonNode second = Json.merge(Json.object(REPLICA.formatted(2)), difference);
        ListDecoder<Pod> decoder = Pod.KIND.listDecoder();

        assertThat(Stream.of(first, second, first).map(decoder::decode))
                .containsExactly(Pod.from(first), Pod.from(second), Pod.from(first));
    }

    @ParameterizedTest
    @CsvSource({"apps/v1, false", "example.com/v1, true"})
    void onlyAnOperatorsPodNeedsItsManagedFields(String apiVersion, boolean needed) {
        JsonNode metadata = Json.of("ownerReferences: [{apiVersion: %s, kind: Set, name: s, uid: s, controller: true}]"
                .formatted(apiVersion));

        assertThat(Pod.KIND.listDecoder().needsManagedFields(metadata)).isEqualTo(needed);
    }
}
