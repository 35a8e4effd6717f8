package dev.careen.loadbalancer;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What carries the traffic. A call that fails throws. */
interface Balancer {
    /**
     * Sends new connections through these frontends and no others, while open connections carry on. If it throws, what
     * was served before still is.
     *
     * @return why each {@link Frontend#endpoint} that had to be left out was
     */
    Map<String, String> serve(List<Frontend> frontends);

    /** The names of the nodes to which a connection is open. */
    Set<String> busyNodes();
}
