package dev.careen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Result;
import dev.careen.sandbox.Support;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptimizingCompilerTest {

    /** Runs in a JVM of its own, since the compiler stays off. */
    static final class Probe {
        public static void main(String[] args) throws JMException {
            OptimizingCompiler.turnOff();
            var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            System.out.println(
                    ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerDirectivesPrint", null, null));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-Xmx64m, true",
        "-XX:TieredStopAtLevel=4, false",
        "-XX:-TieredCompilation, false",
        "-Djava.io.tmpdir=/no/such/folder, false"
    })
    void itIsOffUnlessTheUserHasChosenOrNothingCanBeWritten(String option, boolean off) {
        String classes = System.getProperty("java.class.path");

        String directives = Result.of(
                        List.of(Support.jdkProgram("java"), option, "-cp", classes, Probe.class.getName()),
                        Map.of(),
                        "")
                .ok();

        assertThat(directives.contains("Exclude:true")).isEqualTo(off);
    }
}
