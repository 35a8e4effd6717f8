package dev.careen.drain.scheduler.filter;

import dev.careen.kube.model.node.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the scheduler's filters, prepared for one pod and one state of the cluster. */
public interface Filter {
    Filter PASS = node -> null;

    /** Why the node will not do, in words that follow "3 nodes", such as "lack cpu"; null if it will. */
    @Nullable
    String refusal(Node node);

    /** One that reads only these labels of a node, so that one node answers for all that agree on them. */
    record ByLabels(List<String> keys, Filter filter) implements Filter {
        @Override
        public @Nullable String refusal(Node node) {
            return filter.refusal(node);
        }
    }

    /** The first refusal of any of them. Most pods have few rules, so those that pass every node are left out. */
    static Filter all(Filter... each) {
        List<Filter> needed = new ArrayList<>(each.length);
        for (Filter filter : each) {
            if (!PASS.equals(filter)) {
                needed.add(filter);
            }
        }
        if (needed.size() < 2) {
            return needed.isEmpty() ? PASS : needed.get(0);
        }
        Filter[] filters = needed.toArray(new Filter[0]);
        Filter first = node -> {
            for (Filter filter : filters) {
                String refusal = filter.refusal(node);
                if (refusal != null) {
                    return refusal;
                }
            }
            return null;
        };
        List<String> keys = new ArrayList<>();
        for (Filter filter : filters) {
            if (!(filter instanceof ByLabels byLabels)) {
                return first;
            }
            keys.addAll(byLabels.keys());
        }
        return new ByLabels(keys, first);
    }
}
