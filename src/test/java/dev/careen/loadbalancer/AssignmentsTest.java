package dev.careen.loadbalancer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.host.Ips;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AssignmentsTest {
    private static final Pool POOL = Pool.of(List.of("192.0.2.1-192.0.2.2", "2001:db8::8/127"));
    private static final Node NODE = node("");

    /** Services are oldest first; each is a spec, and after an @ the address in its status. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            gives out in order      | ; ;                                      | 192.0.2.1:80; 192.0.2.2:80; PoolExhausted
            keeps what is published | ; @192.0.2.1                             | 192.0.2.2:80; 192.0.2.1:80
            the older wins a tie    | @192.0.2.2; @192.0.2.2                   | 192.0.2.2:80; 192.0.2.1:80
            stays inside the pool   | @198.51.100.1                            | 192.0.2.1:80
            avoids another class's  | loadBalancerClass: x.io/y @192.0.2.1;    | 192.0.2.2:80
            ignores the unclassed   | loadBalancerClass: null                  |
            honours a request       | ; loadBalancerIP: 192.0.2.1              | 192.0.2.2:80; 192.0.2.1:80
            moves on request        | loadBalancerIP: 192.0.2.2 @192.0.2.1     | 192.0.2.2:80
            but takes from nobody   | loadBalancerIP: 192.0.2.1; @192.0.2.1    | AddressUnavailable; 192.0.2.1:80
            a bad request ends none | loadBalancerIP: "192.0.2.2 x" @192.0.2.1 | 192.0.2.1:80 AddressUnavailable
            serves both families    | ipFamilies: [IPv6, IPv4]                 | [2001:db8::8]:80 192.0.2.1:80 UnAvailableLoadBalancer
            UDP takes no address    | ports: [{port: 53, protocol: UDP}];      | UnsupportedProtocol; 192.0.2.1:80
            TCP beside it is served | ports: [{port: 53, protocol: UDP}, {port: 53, nodePort: 30053}] | 192.0.2.1:53 UnsupportedProtocol
            needs a node port       | ports: [{port: 80}]                      | NoNodePort
            a bad range closes it   | loadBalancerSourceRanges: ["10.0.0.0/8\\n  bind :1"] | InvalidSourceRange
            a padded range is fine  | loadBalancerSourceRanges: [" 10.0.0.0/8 "] | 192.0.2.1:80
            """)
    void assigns(String rule, String services, String expected) {
        String[] each = services.split(";", -1);
        List<BalancedService> all = IntStream.range(0, each.length)
                .mapToObj(i -> service("s" + i, each[i]))
                .toList();

        assertThat(Assignments.of(POOL, all, List.of(NODE)).stream()
                        .map(AssignmentsTest::describe)
                        .collect(joining("; ")))
                .isEqualTo(Objects.toString(expected, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec: {unschedulable: true}                                                         | true
            metadata: {labels: {node.kubernetes.io/exclude-from-external-load-balancers: "false"}} | true
            metadata: {labels: {node.kubernetes.io/exclude-from-external-load-balancers: ""}}   | false
            metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}                               | false
            spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]}         | false
            status: {addresses: [{type: InternalIP, address: 0.0.0.0}]}                         | false
            status: {addresses: [{type: InternalIP, address: "10.0.0.1 backup"}]}               | false
            """)
    void choosesBackends(String fragment, boolean chosen) {
        assertThat(Backends.like(Ips.address("192.0.2.1").orElseThrow(), List.of(node(fragment))))
                .hasSize(chosen ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, true, serving",
        "true, true, false, drained",
        "false, true, false, ''",
        "true, false, true, ''"
    })
    void marksANodeThatHasLeft(boolean excluded, boolean anyFrontend, boolean busy, String mark) {
        Node node = node("metadata: {labels: {%s: '%s'}}".formatted(Marks.EXCLUDE_FROM_BALANCERS, excluded));
        assertThat(Backends.markAfterLeaving(node, anyFrontend, name -> busy)).isEqualTo(mark);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "gateway", "192.0.2.9-192.0.2.1", "192.0.2.1-2001:db8::1", "192.0.2.1-9", "0.0.0.0/24", "::"
            })
    void refusesAMalformedPool(String entry) {
        assertThatThrownBy(() -> new BalancerSettings(true, List.of(entry), null))
                .hasMessageStartingWith("careen.load-balancer.pool has");
    }

    @Test
    void aNameCannotCarryADirective() {
        assertThatThrownBy(() -> Assignments.of(POOL, List.of(service("web\\n  bind :1", "")), List.of(NODE)))
                .hasMessageContaining("not a Service's name");
    }

    private static String describe(Assignment assignment) {
        return Stream.concat(
                        assignment.frontends().stream().map(Frontend::endpoint),
                        assignment.warnings().stream().map(Assignment.Warning::reason))
                .collect(joining(" "));
    }

    private static BalancedService service(String name, String description) {
        String[] parts = (description + "@").split("@", -1);
        ObjectNode json = Json.object("""
                metadata: {namespace: shop, name: "%s", uid: "%<s"}
                spec: {type: LoadBalancer, loadBalancerClass: careen.dev/haproxy, ipFamilies: [IPv4], ports: [{port: 80, nodePort: 30080}]}
                status: {loadBalancer: {ingress: [{ip: "%s"}]}}
                """.formatted(name, parts[1].strip()));
        return BalancedService.from(Json.merge(json, "spec: {" + parts[0] + "}"));
    }

    private static Node node(String fragment) {
        ObjectNode json =
                Json.object("{metadata: {name: a}, status: {addresses: [{type: InternalIP, address: 10.0.0.1}]}}");
        return Node.from(Json.merge(json, "{" + fragment + "}"));
    }
}
