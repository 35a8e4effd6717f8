package dev.careen.kube.model.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
    private static final List<String> SUFFIXES =
            List.of("", "n", "u", "m", "k", "M", "G", "T", "P", "Ki", "Mi", "Gi", "Ti", "e3", "E-2", "e+7");

    @ParameterizedTest
    @CsvSource({
        "1.5, 1500m",
        "1.5Gi, 1536Mi",
        "0.1, 100m",
        ".5, 500m",
        "1., 1",
        "+2, 2",
        "-1.5, -1500m",
        "0Gi, 0",
        "1000, 1k",
        "1000m, 1",
        "1024Ki, 1Mi",
        "1025Ki, 1025Ki",
        "0.5Ki, 512",
        "1.0001Ki, 1024102400u",
        "129e6, 129e6",
        "12e7, 120e6",
        "1E3, 1e3",
        "1E, 1E",
        "1000E, 1000E",
        "1e-3, 1e-3",
        "0.1n, 1n",
        "-0.1n, -1n",
        "9Ei, 9223372036854775807",
        "1e-99999999999, 1e-9"
    })
    void printsAsKubernetesDoes(String written, String canonical) {
        assertThat(Quantity.parse(written)).hasToString(canonical);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 1", "1 Gi", "1K", "1gi", "1GB", "Mi", ".", "1e", "1e1.5", "1,5", "--1", "0x10", "١"})
    void refusesWhatKubernetesRefuses(String written) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quantity.parse(written))
                .withMessageContaining("is not a quantity");
    }

    @ParameterizedTest
    @CsvSource({"1Gi, 512Mi, 1536Mi", "1G, 1Ki, 1000001024", "0, 2Mi, 2Mi", "100m, 0.9, 1", "1Ki, 1m, 1024001m"})
    void aSumKeepsTheLeftSidesSuffixesUnlessThatIsZero(String left, String right, String sum) {
        assertThat(Quantity.parse(left).plus(Quantity.parse(right))).hasToString(sum);
    }

    @Test
    void equalValuesAreEqualHoweverTheyAreWritten() {
        assertThat(Quantity.parse("1Ki")).isEqualTo(Quantity.parse("1024000m")).hasSameHashCodeAs(Quantity.of(1024));
        assertThat(Quantity.parse("0.0Gi")).isEqualTo(Quantity.ZERO).hasSameHashCodeAs(Quantity.ZERO);
    }

    @Test
    void printingLosesNothingAndArithmeticIsExact() {
        Random dice = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Quantity a = any(dice);
            Quantity b = any(dice);

            assertThat(Quantity.parse(a.toString())).isEqualTo(a).hasToString(a.toString());
            assertThat(a.toString()).doesNotContain(".");
            assertThat(a.plus(b).value()).isEqualByComparingTo(a.value().add(b.value()));
            assertThat(a.plus(b).minus(b)).isEqualTo(a);
            assertThat(a.times(3)).isEqualTo(a.plus(a).plus(a));
            assertThat(a.min(b).plus(a.max(b))).isEqualTo(a.plus(b));
            assertThat(a.min(b).exceeds(a.max(b))).isFalse();
            assertThat(a.roundedUp().value().subtract(a.value()).abs()).isLessThan(BigDecimal.ONE);
        }
    }

    private static Quantity any(Random dice) {
        BigDecimal number = BigDecimal.valueOf(dice.nextInt(-100_000, 100_000), dice.nextInt(5));
        return Quantity.parse(number.toPlainString() + SUFFIXES.get(dice.nextInt(SUFFIXES.size())));
    }
}
