package dev.careen.realnodes;

import static dev.careen.maintenance.TestDrain.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Outages;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pod runs on after its Secret is deleted, and only a kubelet shows that its replacement cannot start. */
class SecretsOnRealNodes extends WithRealNodes {
    private static final String SECRET = "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: b}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            envFrom: [{secretRef: {name: login}}]         | {}                                                 | CreateContainerConfigError
            volumeMounts: [{name: login, mountPath: /in}] | volumes: [{name: login, secret: {secretName: login}}] | ContainerCreating
            """)
    void thePlanBlocksAndAnAcceptedDrainKeepsAReplicaUntilTheSecretIsBack(String container, String pod, String reason) {
        shop.apply(SECRET);
        server("web").container(container).podSpec(pod).on("a", "a").create();
        shop.service("web");
        Outages outages = shop.outages("web");

        shop.kube().delete(shop.path("secrets/login"));

        eventually(() -> assertThat(cluster.careen.get("nodes/real-a/plan").text())
                .contains("BLOCKED", "REFERENCE_MISSING", "the Secret login"));
        drain.start("accept: [REFERENCE_MISSING]").waitsOn(reason);
        eventually(() -> assertThat(shop.podsOn("a")).hasSize(1));

        shop.apply(SECRET);

        drain.reaches("Drained");
        eventually(() -> assertThat(shop.readyPods("web")).isEqualTo(2));
        assertThat(outages.count()).isZero();
    }
}
