package dev.careen.kube.meta.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.Texts;
import dev.careen.sandbox.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Map<String, String> LABELS =
            Map.of("pool", "blue", "example.com/rack", "12", "empty", "", "in", "x");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pool=blue                    | true
            pool == blue                 | true
            pool!=blue                   | false
            absent!=blue                 | true
            pool in (red, blue)          | true
            pool notin (red,blue)        | false
            absent notin (red)           | true
            pool,!absent                 | true
            ! pool                       | false
            empty=                       | true
            empty in ()                  | true
            in in (x)                    | true
            example.com/rack>11          | true
            example.com/rack<12          | false
            pool>1                       | false
            pool=blue,example.com/rack=1 | false
            """)
    void readsKubectlsSyntax(String text, boolean matches) {
        assertThat(Selector.parse(text).matches(LABELS)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pool in (x",
                "pool in x",
                "=x",
                "a=b,",
                ",a",
                "a=b c",
                "a===b",
                "!a=b",
                "a>x",
                "a/b/c",
                "-a",
                "a=é"
            })
    void refuses(String text) {
        assertThatThrownBy(() -> Selector.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void anAbsentSelectorSelectsNothingAndAnEmptyOneEverything() {
        assertThat(Selector.from(Json.of("{}").path("selector")).matches(LABELS))
                .isFalse();
        assertThat(Selector.from(Json.of("{}")).matches(LABELS)).isTrue();
    }

    @Test
    void anyTextGivesAValueOrARefusal() {
        Texts.assertValueOrRefusal(
                Selector::parse,
                "a",
                "b.c/d",
                "1",
                "=",
                "!",
                ",",
                " ",
                " in ",
                " notin ",
                "(",
                ")",
                "<",
                ">",
                "\n",
                "é");
    }
}
