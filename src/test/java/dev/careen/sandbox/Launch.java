package dev.careen.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How to start a Careen: in this JVM with {@link #start}, or in one of its own with {@link #fork}. */
public final class Launch {
    private final Map<String, String> arguments = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> jvmOptions =
            new ArrayList<>(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    private boolean awaitReadiness = true;

    Launch() {}

    /** Command-line arguments, such as {@code --careen.auth=none}; each replaces an earlier one of its name. */
    public Launch with(String... arguments) {
        for (String argument : arguments) {
            this.arguments.put(argument.replaceFirst("(?s)=.*", ""), argument);
        }
        return this;
    }

    /** Drops an argument, such as {@code --careen.kubeconfig}, so that Careen's own default applies. */
    public Launch without(String name) {
        arguments.remove(name);
        return this;
    }

    public Launch kubeconfig(Path kubeconfig) {
        return with("--careen.kubeconfig=" + kubeconfig);
    }

    /** For {@link #fork} only. KUBECONFIG takes the place of {@code --careen.kubeconfig}. */
    public Launch env(String name, String value) {
        environment.put(name, value);
        return name.equals("KUBECONFIG") ? without("--careen.kubeconfig") : this;
    }

    /** For {@link #fork} only; they replace the defaults, which favour a quick start. */
    public Launch jvmOptions(String... options) {
        jvmOptions.clear();
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Does not wait for readiness. A forked instance may then not even be listening yet. */
    public Launch unready() {
        awaitReadiness = false;
        return this;
    }

    public RunningCareen start() {
        return ready(new EmbeddedCareen(argumentsWithPort(0)));
    }

    public ForkedCareen fork() {
        return ready(new ForkedCareen(jvmOptions, argumentsWithPort(Support.freePort()), environment));
    }

    private List<String> argumentsWithPort(int port) {
        Map<String, String> all = new LinkedHashMap<>(arguments);
        all.putIfAbsent("--server.port", "--server.port=" + port);
        return List.copyOf(all.values());
    }

    private <T extends RunningCareen> T ready(T careen) {
        try {
            if (awaitReadiness) {
                careen.awaitHealth("readiness");
            }
            return careen;
        } catch (RuntimeException e) {
            careen.close();
            throw e;
        }
    }
}
