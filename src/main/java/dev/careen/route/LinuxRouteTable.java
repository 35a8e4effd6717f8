package dev.careen.route;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.careen.host.Command;
import dev.careen.host.HostFailure;
import dev.careen.host.Ips;
import dev.careen.util.Json;
import dev.careen.util.Text;
import inet.ipaddr.IPAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** The main routing table of this host, through iproute2. */
@Component
final class LinuxRouteTable implements RouteTable {
    private static final Pattern FAILED_LINE = Pattern.compile("(?s)(.*?)Command failed -:(\\d+)");

    private final Command ip;
    private final String protocol;

    LinuxRouteTable(RouteSettings settings) {
        this.ip = new Command(settings.command());
        this.protocol = Integer.toString(settings.protocol());
    }

    @Override
    public Collection<Route> list(List<IPAddress> ranges) {
        return ranges.stream()
                .flatMap(
                        range -> read(range.isIPv4() ? "-4" : "-6", "route", "show", "root", range.toCanonicalString()))
                .flatMap(json -> routeOf(json).stream())
                .distinct()
                .toList();
    }

    @Override
    public Set<IPAddress> ownAddresses() {
        return read("address", "show")
                .flatMap(link -> link.path("addr_info").valueStream())
                .flatMap(entry -> Ips.address(Json.text(entry, "local")).stream())
                .collect(toSet());
    }

    /** One process makes every change, and goes on past those that fail. */
    @Override
    public Map<Route, String> change(List<Route> remove, List<Route> add) {
        List<Route> routes = Stream.concat(remove.stream(), add.stream()).toList();
        if (routes.isEmpty()) {
            return Map.of();
        }
        String script = Stream.concat(
                        remove.stream().map(route -> line("delete", route)),
                        add.stream().map(route -> line("add", route)))
                .collect(joining());
        Command.Outcome outcome = ip.with("-force", "-batch", "-").run(script);
        Map<Route, String> failures = new HashMap<>();
        for (Matcher failed = FAILED_LINE.matcher(outcome.err());
                failed.lookingAt();
                failed.region(failed.end(), outcome.err().length())) {
            failures.put(routes.get(Integer.parseInt(failed.group(2)) - 1), Text.oneLine(failed.group(1)));
        }
        if (outcome.exitCode() != 0 && failures.isEmpty()) {
            throw new HostFailure("ip could not change the routes: " + outcome.err());
        }
        return failures;
    }

    /** With the protocol in a deletion, the kernel itself refuses to remove anyone else's route. */
    private String line(String verb, Route route) {
        return "route " + verb + " " + route + " proto " + protocol
                + (route.metric() > 0 ? " metric " + route.metric() : "") + "\n";
    }

    private Optional<Route> routeOf(JsonNode json) {
        String destination = Json.text(json, "dst");
        return Ips.block(destination)
                .or(() -> Ips.address(destination))
                .map(block -> new Route(
                        block,
                        Ips.address(Json.text(json, "gateway")).orElse(null),
                        json.path("metric").longValue(0),
                        Json.text(json, "protocol").equals(protocol)));
    }

    private Stream<JsonNode> read(String... arguments) {
        return Json.MAPPER
                .readTree(ip.with("-json", "-Numeric").with(arguments).output())
                .valueStream();
    }
}
