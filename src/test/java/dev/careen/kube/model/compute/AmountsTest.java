package dev.careen.kube.model.compute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Json;
import org.junit.jupiter.api.Test;

class AmountsTest {
    private final Amounts left = of("{cpu: 1, memory: 1Gi}");
    private final Amounts right = of("{cpu: 1500m, gpu: 0}");

    @Test
    void combinesByName() {
        assertThat(left.plus(right)).isEqualTo(of("{cpu: 2.5, memory: 1Gi, gpu: 0}"));
        assertThat(left.minus(right)).isEqualTo(of("{cpu: -500m, memory: 1Gi, gpu: 0}"));
        assertThat(left.minus(right).positive()).isEqualTo(of("{memory: 1Gi}"));
        assertThat(left.max(right)).isEqualTo(of("{cpu: 1.5, memory: 1Gi, gpu: 0}"));
        assertThat(left.orElse(right)).isEqualTo(of("{cpu: 1, memory: 1Gi, gpu: 0}"));
    }

    @Test
    void unsetIsNotZero() {
        assertThat(left.get("gpu")).isEqualTo(right.get("gpu"));
        assertThat(left.has("gpu")).isFalse();
        assertThat(right.has("gpu")).isTrue();
    }

    private static Amounts of(String yaml) {
        return Amounts.from(Json.of(yaml));
    }
}
