package dev.careen.kube.meta.selector;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The keys of an index of selectors. A selector is filed under a label that whatever it selects must have. */
public final class LabelKeys {

    public static final String ANY = "*";

    private LabelKeys() {}

    public static List<String> of(String namespace, Selector selector) {
        Requirement needed = selector.neededLabel();
        if (needed == null) {
            return List.of(namespace + "/" + ANY);
        }
        List<String> keys = new ArrayList<>();
        needed.values().forEach(value -> keys.add(namespace + "/" + needed.key() + "=" + value));
        return keys;
    }

    /** Every selector that matches these labels is filed under exactly one of these. */
    public static List<String> matching(String namespace, Map<String, String> labels) {
        List<String> keys = new ArrayList<>();
        keys.add(namespace + "/" + ANY);
        labels.forEach((key, value) -> keys.add(namespace + "/" + key + "=" + value));
        return keys;
    }
}
