package dev.careen.maintenance.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Ref;
import dev.careen.sandbox.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterPolicyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                     | ''                | -1
            paused: 'false'        | ''                | -1
            paused: 'True '        | says paused       | -1
            paused: 'yes'          | true or false     | -1
            pause: 'true'          | unknown key pause | -1
            maxUnavailable: '3'    | ''                | 3
            maxUnavailable: '0'    | ''                | 0
            maxUnavailable: 25%    | ''                | 2
            maxUnavailable: 1%     | ''                | 1
            maxUnavailable: '-1'   | must be a number  | -1
            maxUnavailable: ''     | must be a number  | -1
            """)
    void readsOrPauses(String data, String pause, int capOfTen) {
        ClusterPolicy policy = ClusterPolicy.parse(
                new Ref("ConfigMap", "ns", ClusterPolicy.NAME), dev.careen.util.Json.stringMap(Json.of(data)));

        assertThat(policy.pause()).contains(pause).matches(text -> text.isEmpty() == pause.isEmpty());
        assertThat(policy.cap(10).orElse(-1)).isEqualTo(capOfTen);
    }
}
