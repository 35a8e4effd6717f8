package dev.careen.host;

import dev.careen.sandbox.Program;
import dev.careen.sandbox.Support;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Programs that the sandbox does not install, such as haproxy. */
public final class HostPrograms {
    private HostPrograms() {}

    /** From PATH, or from /usr/sbin, which an ordinary user's PATH lacks. Without it the test is unavailable. */
    public static Path require(String name) {
        return Program.onPath(name)
                .or(() -> Optional.of(Path.of("/usr/sbin", name)).filter(Files::isExecutable))
                .orElseThrow(() -> Support.unavailable(name + " is not installed"));
    }
}
