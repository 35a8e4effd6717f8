package dev.careen.plan;

import dev.careen.cluster.model.Node;
import org.jspecify.annotations.Nullable;

/** One of the scheduler's filters, prepared for one pod and one state of the cluster. */
interface Filter {
    Filter PASS = node -> null;

    /** Why the node will not do, in words that follow "3 nodes", such as "lack cpu"; null if it will. */
    @Nullable
    String refusal(Node node);

    /** The first refusal of any of them. */
    static Filter all(Filter... filters) {
        return node -> {
            for (Filter filter : filters) {
                String refusal = filter.refusal(node);
                if (refusal != null) {
                    return refusal;
                }
            }
            return null;
        };
    }
}
