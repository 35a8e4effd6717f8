package dev.careen.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandTest {
    private static final Command SHELL = new Command(List.of("sh", "-c"));

    @Test
    void carriesMoreThanAPipeHolds() {
        String input = "x".repeat(300_000);
        assertThat(SHELL.with("cat; echo oh >&2; exit 3").run(input)).isEqualTo(new Command.Outcome(3, input, "oh\n"));
    }

    @Test
    void namesTheProgramAndWhatWentWrong() {
        assertThatThrownBy(() -> SHELL.with("echo oh >&2; exit 3").output()).hasMessageEndingWith("exited with 3: oh");
        assertThatThrownBy(() -> new Command(List.of("/no/such/program")).output())
                .hasMessageStartingWith("`/no/such/program` cannot be run");
        assertThatThrownBy(() -> SHELL.with("exec sleep 600").run("", Duration.ofMillis(50)))
                .hasMessageContaining("did not end");
    }
}
