package dev.careen.route;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.host.Ips;
import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Json;
import inet.ipaddr.IPAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RoutePlanTest {
    private static final List<IPAddress> RANGES = List.of(block("10.0.0.0/16"), block("fd00::/48"));
    private static final Set<IPAddress> OWN = Set.of(Ips.address("192.0.2.1").orElseThrow());

    /** A node is its CIDRs and addresses; a route is its destination, its gateway or "none", and whose it is. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            adds each family | 10.0.1.0/24 fd00::/64 2001:db8::2 192.0.2.2 | | +10.0.1.0/24 via 192.0.2.2, +fd00::/64 via 2001:db8::2, ROUTED, ROUTED
            keeps what is right     | 10.0.1.0/24 192.0.2.2 | 10.0.1.0/24 192.0.2.2 ours   | ROUTED
            follows a new address   | 10.0.1.0/24 192.0.2.3 | 10.0.1.0/24 192.0.2.2 ours   | -10.0.1.0/24 via 192.0.2.2, +10.0.1.0/24 via 192.0.2.3, ROUTED
            replaces a blackhole    | 10.0.1.0/24 192.0.2.2 | 10.0.1.0/24 none ours        | -10.0.1.0/24, +10.0.1.0/24 via 192.0.2.2, ROUTED
            removes the stale       | 192.0.2.2             | 10.0.1.0/24 192.0.2.2 ours   | -10.0.1.0/24 via 192.0.2.2
            spares the unmarked     | 192.0.2.2             | 10.0.1.0/24 none theirs      |
            spares what is outside  | 192.0.2.2             | 10.1.0.0/24 none ours; 10.0.0.0/8 none ours |
            shadows nobody          | 10.0.1.0/24 192.0.2.2 | 10.0.1.0/24 192.0.2.9 theirs | FAILED
            accepts another's work  | 10.0.1.0/24 192.0.2.2 | 10.0.1.0/24 192.0.2.2 theirs | ROUTED
            needs none to itself    | 10.0.1.0/24 192.0.2.1 | 10.0.1.0/24 none theirs      | LOCAL
            routes nothing outside  | 10.0.0.0/8 192.0.2.2  |                              | OUTSIDE
            needs the same family   | fd00::/64 192.0.2.2   |                              | FAILED
            gives a CIDR to one     | 10.0.1.0/24 192.0.2.2; 10.0.1.0/24 192.0.2.3 |       | +10.0.1.0/24 via 192.0.2.2, ROUTED, FAILED
            """)
    void plans(String rule, String nodes, String routes, String expected) {
        RoutePlan plan = RoutePlan.of(
                rows(nodes).map(RoutePlanTest::node).toList(),
                RANGES,
                rows(routes).map(RoutePlanTest::route).toList(),
                OWN);

        Stream<String> changes = Stream.concat(
                plan.remove().stream().map(route -> "-" + route),
                plan.add().stream().map(route -> "+" + route));
        assertThat(Stream.concat(
                                changes,
                                plan.outlook().stream().map(info -> info.state().name()))
                        .collect(joining(", ")))
                .isEqualTo(Objects.toString(expected, ""));
    }

    @ParameterizedTest
    @CsvSource({
        ", 202, cluster-cidrs",
        "10.0.0.0, 202, cluster-cidrs",
        "0.0.0.0/0, 202, cluster-cidrs",
        "10.0.0.0/16, 2, protocol"
    })
    void refusesSettingsThatCouldClaimOthersRoutes(String cidr, int protocol, String blamed) {
        assertThatThrownBy(() -> new RouteSettings(
                        true, Stream.ofNullable(cidr).toList(), protocol, List.of("ip"), Duration.ofSeconds(1), false))
                .hasMessageStartingWith("careen.routes." + blamed);
    }

    private static Stream<List<String>> rows(String text) {
        return Stream.ofNullable(text)
                .flatMap(all -> Stream.of(all.split("; ", -1)))
                .map(row -> List.of(row.split(" ", -1)));
    }

    private static Node node(List<String> words) {
        ObjectNode node = Json.object(Map.of("metadata", Map.of("name", words.get(words.size() - 1))));
        for (String word : words) {
            if (word.contains("/")) {
                node.withArray("/spec/podCIDRs").add(word);
            } else {
                node.withArray("/status/addresses")
                        .addObject()
                        .put("type", "InternalIP")
                        .put("address", word);
            }
        }
        return Node.from(node);
    }

    private static Route route(List<String> words) {
        return new Route(
                block(words.get(0)),
                Ips.address(words.get(1)).orElse(null),
                0,
                words.get(2).equals("ours"));
    }

    private static IPAddress block(String text) {
        return Ips.block(text).orElseThrow();
    }
}
