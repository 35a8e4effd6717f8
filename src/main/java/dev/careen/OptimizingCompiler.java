package dev.careen;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The service works in short bursts, in which Java's optimizing compiler costs more than it saves. The image turns it off
 * with an option. A jar cannot name options, so it asks the running JVM for the same.
 */
final class OptimizingCompiler {
    private static final String DIRECTIVE = "[{match: \"*.*\", c2: {Exclude: true}}]";

    private OptimizingCompiler() {}

    /** Leaves the compiler as it is if the user has chosen one, or if the JVM does not take the request. */
    static void turnOff() {
        try {
            var options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            if (options.getVMOption("TieredStopAtLevel").getOrigin() == VMOption.Origin.DEFAULT
                    && options.getVMOption("TieredCompilation").getValue().equals("true")) {
                addDirective();
            }
        } catch (IOException | JMException | RuntimeException refused) {
            // Only speed is at stake, and logging is not set up yet.
        }
    }

    private static void addDirective() throws IOException, JMException {
        Path file = Files.createTempFile("careen-compiler", ".json");
        try {
            Files.writeString(file, DIRECTIVE);
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "compilerDirectivesAdd",
                            new Object[] {new String[] {file.toString()}},
                            new String[] {String[].class.getName()});
        } finally {
            Files.delete(file);
        }
    }
}
