package dev.careen.kube.meta.selector;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of an index of selectors. A selector is filed under a label that whatever it selects must have. */
public final class LabelKeys {

    public static final String ANY = "*";

    private LabelKeys() {}

    public static Collection<String> of(String namespace, Selector selector) {
        Requirement needed = selector.neededLabel();
        if (needed == null) {
            return List.of(namespace + "/" + ANY);
        }
        Set<String> keys = new LinkedHashSet<>();
        for (String value : needed.values()) {
            keys.add(namespace + "/" + needed.key() + "=" + value);
        }
        return keys;
    }

    /** Every selector that matches these labels is filed under exactly one of these. */
    public static List<String> matching(String namespace, Map<String, String> labels) {
        List<String> keys = new ArrayList<>();
        keys.add(namespace + "/" + ANY);
        for (Map.Entry<String, String> label : labels.entrySet()) {
            keys.add(namespace + "/" + label.getKey() + "=" + label.getValue());
        }
        return keys;
    }
}
