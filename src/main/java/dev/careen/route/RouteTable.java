package dev.careen.route;

import inet.ipaddr.IPAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where routes are kept. A call that fails as a whole throws. */
interface RouteTable {
    /** Every route inside these ranges, Careen's or not. */
    Collection<Route> list(List<IPAddress> ranges);

    /** The addresses of the router itself, which needs no route to its own pods. */
    Set<IPAddress> ownAddresses();

    /** Removes, then adds, and returns why each change that failed did. Adding never replaces a route. */
    Map<Route, String> change(List<Route> remove, List<Route> add);
}
