package dev.careen.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.plan.result.Plan;
import dev.careen.plan.result.PlanText;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;

/** A row of a table test: a cluster, the findings that its plan must have, and words that the plan must contain. */
public final class PlanRows {
    private PlanRows() {}

    public static DynamicTest row(String name, UnaryOperator<TestCluster> cluster, String findings, String... words) {
        return asked(name, "{}", cluster, findings, words);
    }

    public static DynamicTest asked(
            String name, String request, UnaryOperator<TestCluster> cluster, String findings, String... words) {
        return DynamicTest.dynamicTest(name, () -> {
            Plan plan = cluster.apply(new TestCluster()).plan(request);
            String text = PlanText.of(plan).replaceAll("\\s+", " ");
            assertThat(plan.findings().stream()
                            .map(each -> each.severity().name().charAt(0) + ":" + each.code())
                            .collect(joining(" ")))
                    .as(text)
                    .isEqualTo(findings);
            assertThat(words).allSatisfy(word -> assertThat(text).contains(word));
        });
    }

    public static String note(String key, String value) {
        return "metadata: {annotations: {%s: '%s'}}".formatted(key, value);
    }
}
