package dev.careen.sandbox;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The real programs that the sandbox runs. */
public enum Program {
    ETCD,
    KUBE_APISERVER,
    KUBE_CONTROLLER_MANAGER,
    KUBE_SCHEDULER,
    KUBECTL,
    HELM;

    /** From PATH, or else from the user's cache, where it is installed on first use. */
    public Path path() {
        if (Boolean.getBoolean("careen.unit")) {
            throw new IllegalStateException("this test runs " + command() + ", so mark it @NeedsControlPlane");
        }
        return onPath(command()).orElseGet(() -> Installer.locate(this));
    }

    public static Optional<Path> onPath(String command) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, command).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    String command() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
