package dev.careen.priority;

import dev.careen.kube.meta.Names;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.util.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The priority classes to create besides the two system classes. */
@ConfigurationProperties(prefix = "careen.priority", ignoreUnknownFields = false)
record PrioritySettings(@DefaultValue List<DeclaredClass> classes) {
    private static final int HIGHEST = 1_000_000_000;

    PrioritySettings {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < classes.size(); i++) {
            DeclaredClass declared = classes.get(i);
            String setting = "careen.priority.classes[" + i + "].";
            Settings.require(Names.isSubdomain(declared.name()), setting + "name", "must be a Kubernetes name");
            Settings.require(!declared.name().startsWith("system-"), setting + "name", "must not start with system-");
            Settings.require(names.add(declared.name()), setting + "name", "repeats " + declared.name());
            Settings.require(
                    declared.value() != null && declared.value() <= HIGHEST,
                    setting + "value",
                    "must be set, to at most " + HIGHEST);
            Settings.require(
                    Set.of(PriorityClass.PREEMPT, "Never").contains(declared.preemptionPolicy()),
                    setting + "preemptionPolicy",
                    "must be PreemptLowerPriority or Never");
        }
    }

    List<DeclaredClass> declared() {
        return Stream.concat(DeclaredClass.SYSTEM.stream(), classes.stream()).toList();
    }
}
