package dev.careen.util.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Json;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlWriterTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "no",
                "on",
                "y",
                "089",
                "010",
                "0o7",
                "0X1F",
                "1e3",
                "1E3",
                "1_000",
                "1.10",
                "1.",
                "-.5",
                "~",
                "",
                "True",
                "<<",
                "a: b",
                "two\nlines\n",
                "\u001b[2J",
                "2026-01-01T00:00:00Z"
            })
    void textIsReadBackAsText(String text) {
        Map<String, Object> value = Map.of("text", text, "number", -12, "flag", false);

        assertThat(Documents.in(new YamlWriter().write(value)).get(0).tree().toString())
                .isEqualTo(Json.of(value).toString());
    }
}
