package dev.careen.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {

    /** Whatever says "hidden" must go, and whatever says "kept" must stay. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: Pod, spec: {containers: [{image: kept, command: [hidden], args: [hidden], env: [{name: kept, value: hidden}]}]}}",
                "{kind: Pod, spec: {initContainers: [{env: [{name: A, valueFrom: {secretKeyRef: {name: kept, key: kept}}}], volumeMounts: [{mountPath: kept}]}]}}",
                "{kind: Pod, spec: {containers: [{livenessProbe: {httpGet: {path: kept, httpHeaders: [{value: hidden}]}}, lifecycle: {preStop: {exec: {command: [hidden]}}}}]}}",
                "{kind: Pod, status: {containerStatuses: [{state: {waiting: {reason: kept}}, lastState: {terminated: {reason: kept, message: hidden}}}]}}",
                "{kind: Pod, metadata: {labels: {env: kept, command: kept, args: kept, value: kept}, managedFields: [{manager: hidden}]}}",
                "{kind: Pod, spec: {tolerations: [{key: kept, value: kept}]}}",
                "{kind: Deployment, metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hidden, copy: '{\"a\": \"hidden\"}', careen.dev/accept: kept}}}",
                "{kind: Node, metadata: {annotations: {careen.dev/hold: '{\"maintenance\": \"kept\"}', karpenter.sh/do-not-disrupt: kept}}}",
                "{kind: Job, spec: {template: {metadata: {annotations: {api-token: hidden}}, spec: {containers: [{env: [{name: kept, value: hidden}]}]}}}}",
                "{kind: ControllerRevision, data: {spec: {template: {spec: {containers: [{image: kept, args: [hidden], env: [{value: hidden}]}]}}}}}",
                "{kind: Secret, metadata: {name: kept, annotations: {note: hidden}}, data: {a: hidden}, stringData: {a: hidden}}",
                "{kind: ConfigMap, metadata: {name: kept}, data: {a: hidden}, binaryData: {a: hidden}}",
                "{kind: PersistentVolume, spec: {mountOptions: [hidden], csi: {driver: kept, volumeAttributes: {a: hidden}}}}"
            })
    void removesValuesThatMayBeSecretAndNothingElse(String object) {
        String redacted = Redaction.of(Json.object(object)).toString();

        assertThat(redacted).doesNotContain("hidden");
        assertThat(redacted.split("kept", -1)).hasSameSizeAs(object.split("kept", -1));
    }
}
