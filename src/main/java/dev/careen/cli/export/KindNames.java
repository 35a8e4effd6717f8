package dev.careen.cli.export;

import static java.util.stream.Collectors.joining;

import dev.careen.kube.meta.Kind;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the kinds that a plan reads, in an object's own fields and in the names of files. */
final class KindNames {
    private static final Pattern KIND = Pattern.compile("[A-Za-z][-A-Za-z0-9]*");
    private static final Map<String, String> SHORT = Map.of(
            "pdb",
            "poddisruptionbudgets",
            "pvc",
            "persistentvolumeclaims",
            "pv",
            "persistentvolumes",
            "svc",
            "services",
            "quota",
            "resourcequotas",
            "limits",
            "limitranges",
            "netpol",
            "networkpolicies");

    private final Map<String, Kind<?>> byId = new HashMap<>();
    private final Pattern mention;

    KindNames(List<Kind<?>> kinds) {
        kinds.forEach(kind ->
                byId.put(idOf(kind.resource().apiVersion(), kind.resource().kind()), kind));
        mention = Pattern.compile(kinds.stream()
                .map(kind -> kind.resource().kind())
                .collect(joining("|", "(?i)\\bkind\"?: *[\"']?(?:", ")(?:List)?\\b")));
    }

    static String idOf(String apiVersion, String kind) {
        int slash = apiVersion.indexOf('/');
        return slash < 0 ? kind : kind + "." + apiVersion.substring(0, slash);
    }

    Optional<Kind<?>> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Other kinds are passed over, so a slip in one that a plan reads would leave the object out unnoticed. */
    boolean isMisspelt(String apiVersion, String kind) {
        String id = idOf(apiVersion, kind);
        return !byId.containsKey(id)
                && (!KIND.matcher(kind).matches() || byId.keySet().stream().anyMatch(id::equalsIgnoreCase));
    }

    boolean areMentionedIn(String text) {
        return mention.matcher(text).find();
    }

    /** The kind that the file or its folder is named for, as in {@code pdb.yaml} or {@code pods/shop.json}. */
    Optional<Kind<?>> namedBy(Path file) {
        return namesIn(file).stream()
                .limit(2)
                .map(name -> name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT))
                .map(name -> SHORT.getOrDefault(name, SHORT.getOrDefault(name.replaceFirst("s$", ""), name)))
                .flatMap(name -> byId.values().stream()
                        .filter(kind -> kind.resource().isBuiltIn())
                        .filter(kind -> name.equals(kind.resource().plural())
                                || name.equalsIgnoreCase(kind.resource().kind())))
                .findFirst();
    }

    /** The file's name up to its first dot, and then the two folders above it. */
    static List<String> namesIn(Path file) {
        return Stream.iterate(file, Objects::nonNull, Path::getParent)
                .limit(3)
                .map(each -> String.valueOf(each.getFileName()).replaceFirst("\\..*", ""))
                .toList();
    }
}
