package dev.careen.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuickJvmTest {

    @ParameterizedTest
    @CsvSource({
        "check -f LARGE, true",
        "check -f=LARGE, true",
        "check -fLARGE, true",
        "check --filename=LARGE, true",
        "check -f SMALL -f SMALL, true",
        "check -f SMALL, false",
        "check -f -, false",
        "check -f LARGE -f /dev/fd/63, false",
        "check --baseline LARGE, false"
    })
    void onlyLargeFilesThatASecondProcessCanOpenAreWorthIt(String line, boolean suits, @TempDir Path folder)
            throws IOException {
        Path large = Files.write(folder.resolve("a"), new byte[2 << 20]);
        Path small = Files.write(folder.resolve("b"), new byte[1 << 20]);

        List<String> args = Stream.of(line.split(" "))
                .map(arg -> arg.replace("LARGE", large.toString()).replace("SMALL", small.toString()))
                .toList();

        assertThat(QuickJvm.suits(args)).isEqualTo(suits);
    }

    @ParameterizedTest
    @CsvSource({
        "-Xmx512m, HOME, false",
        "-Djavax.net.ssl.trustStorePassword=x, HOME, true",
        "-XX:+UseSerialGC, HOME, true",
        "-javaagent:agent.jar, HOME, true",
        "-Xmx512m, JAVA_TOOL_OPTIONS, true"
    })
    void aJvmThatTheUserHasSetUpIsKept(String option, String variable, boolean kept) {
        assertThat(QuickJvm.isSetUp(List.of(option), Set.of(variable))).isEqualTo(kept);
    }
}
