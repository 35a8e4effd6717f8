package dev.careen.route;

import inet.ipaddr.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a routing table.
 *
 * @param gateway null unless it forwards to exactly one, so also for a blackhole
 * @param marked whether it carries Careen's protocol mark
 */
record Route(IPAddress destination, @Nullable IPAddress gateway, long metric, boolean marked) {
    /** A route of Careen's, at the table's default metric. */
    static Route via(IPAddress destination, IPAddress gateway) {
        return new Route(destination, gateway, 0, true);
    }

    @Override
    public String toString() {
        return destination.toCanonicalString() + (gateway == null ? "" : " via " + gateway.toCanonicalString());
    }
}
