package dev.careen.loadbalancer;

import inet.ipaddr.IPAddress;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one Service gets.
 *
 * @param warnings what it asks for and does not get
 */
record Assignment(
        BalancedService service, List<IPAddress> addresses, List<Frontend> frontends, List<Warning> warnings) {
    @Schema(name = "LoadBalancerWarning")
    record Warning(String reason, String message) {}

    /** Less the frontends that the balancer left out. An address is first published only when something answers on it. */
    Assignment without(Map<String, String> refused) {
        List<Frontend> served = new ArrayList<>();
        List<Warning> all = new ArrayList<>(warnings);
        for (Frontend frontend : frontends) {
            String why = refused.get(frontend.endpoint());
            if (why == null) {
                served.add(frontend);
            } else {
                all.add(new Warning(
                        "CannotListen", "The gateway cannot listen on " + frontend.endpoint() + ": " + why));
            }
        }
        List<IPAddress> published = addresses.stream()
                .filter(address -> service.addresses().contains(address)
                        || served.stream()
                                .anyMatch(frontend -> frontend.address().equals(address)))
                .toList();
        return new Assignment(service, published, served, all);
    }
}
