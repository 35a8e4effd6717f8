package dev.careen.benchmark.cluster;

import static java.util.Comparator.comparingInt;

import dev.careen.admission.WebhookSource;
import dev.careen.cli.export.Export;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.simulation.Planner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonEncoding;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster as people run them, which is always the same for a number of nodes. It has three zones and five pools, whose
 * CPU is 78% requested. Two thirds of the workloads have a spread and two thirds an anti-affinity, half of each required.
 * Every pod runs where its own rules allow. A larger cluster has more workloads, not larger ones.
 */
public final class ProductionCluster {
    private static final double FULL = 0.78;
    private static final List<Integer> REPLICAS = List.of(2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6, 6, 8, 10, 12, 18, 30, 60);
    private static final List<Integer> MILLICORES =
            List.of(100, 100, 200, 200, 250, 300, 500, 500, 500, 750, 1000, 1500);

    private final Random dice = new Random(1);
    private final int nodes;
    private final int teams;
    private final Manifests manifests;

    private ProductionCluster(int nodes, Consumer<ObjectNode> out) {
        this.nodes = nodes;
        this.teams = Math.max(1, nodes / 12);
        this.manifests = new Manifests(out);
    }

    /** Hands each object on as soon as it is made. Objects share parts, so none may be changed. */
    public static void generate(int nodes, Consumer<ObjectNode> out) {
        new ProductionCluster(nodes, out).generate();
    }

    /** As {@code careen snapshot} would save it. */
    public static Path save(int nodes, Path file) {
        List<String> listed = Stream.concat(
                        Planner.KINDS.stream().map(Kind::resource),
                        Stream.of(WebhookSource.MUTATING, WebhookSource.VALIDATING))
                .map(Export::idOf)
                .toList();
        try (JsonGenerator json = new JsonMapper().createGenerator(file, JsonEncoding.UTF8)) {
            json.writeStartObject()
                    .writePOJOProperty(Export.HEADER, Map.of("takenAt", "2026-03-02T00:00:00Z", "listed", listed))
                    .writeStringProperty("apiVersion", "v1")
                    .writeStringProperty("kind", "List")
                    .writeArrayPropertyStart("items");
            generate(nodes, json::writeTree);
        }
        return file;
    }

    /** As the command line would read it. */
    public static Snapshot read(int nodes, Path folder) {
        return Export.read(List.of(save(nodes, folder.resolve("cluster.json"))), Planner.KINDS, List.of())
                .cluster();
    }

    private void generate() {
        manifests.namespace(Manifests.SYSTEM);
        IntStream.range(0, teams).forEach(team -> manifests.namespace("team-" + team));
        List<Host> hosts = new ArrayList<>();
        int percent = 0;
        for (Pool pool : Pool.values()) {
            percent += pool.percentOfNodes;
            while (hosts.size() < nodes * percent / 100) {
                hosts.add(new Host(hosts.size(), pool));
            }
        }
        hosts.forEach(manifests::node);
        daemons("network", 0, hosts);
        daemons("proxy", 0, hosts);
        daemons("log-shipper", 0, hosts);
        daemons("host-metrics", 9100, hosts);
        for (Pool pool : Pool.values()) {
            fill(pool, hosts.stream().filter(host -> host.pool == pool).toList());
        }
    }

    private void daemons(String name, int hostPort, List<Host> hosts) {
        hosts.forEach(host -> host.freeMillicores -= Manifests.DAEMON_MILLICORES);
        manifests.daemonSet(name, hostPort, hosts);
    }

    private void fill(Pool pool, List<Host> hosts) {
        List<List<Host>> zones = List.copyOf(hosts.stream()
                .collect(Collectors.groupingBy(host -> host.zone, TreeMap::new, Collectors.toList()))
                .values());
        double toTake = hosts.stream()
                .mapToDouble(host -> host.freeMillicores - (1 - FULL) * Pool.MILLICORES)
                .sum();
        for (int number = 0; toTake > 0; number++) {
            var app = new App(
                    pool.label() + "-" + number,
                    "team-" + dice.nextInt(teams),
                    pool,
                    dice.nextInt(100) < pool.statefulPercent,
                    pick(MILLICORES),
                    pool == Pool.INGRESS && dice.nextInt(3) == 0 ? 30_000 + dice.nextInt(50) : 0,
                    pick(List.of(App.Rule.values())),
                    pick(List.of(App.Rule.values())));
            List<Host> places = place(app, app.stateful() ? 3 : Math.min(pick(REPLICAS), hosts.size() / 2), zones);
            if (!places.isEmpty()) {
                manifests.app(app, places, dice.nextInt(4) > 0, dice.nextInt(5) > 0);
                toTake -= app.millicores() * places.size();
            }
        }
    }

    /** Each replica takes the emptiest node that suits it in the next zone. The first that finds none is the end. */
    private List<Host> place(App app, int replicas, List<List<Host>> zones) {
        Set<Host> places = new LinkedHashSet<>();
        for (int turn = dice.nextInt(3); places.size() < replicas; turn++) {
            Host host = zones.get(turn % zones.size()).stream()
                    .filter(each -> each.freeMillicores >= app.millicores()
                            && !each.ports.contains(app.hostPort())
                            && !places.contains(each))
                    .max(comparingInt(each -> each.freeMillicores))
                    .orElse(null);
            if (host == null) {
                break;
            }
            host.freeMillicores -= app.millicores();
            if (app.hostPort() != 0) {
                host.ports.add(app.hostPort());
            }
            places.add(host);
        }
        return List.copyOf(places);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(dice.nextInt(choices.size()));
    }
}
