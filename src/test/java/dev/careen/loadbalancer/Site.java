package dev.careen.loadbalancer;

import static dev.careen.sandbox.Support.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.sun.net.httpserver.HttpServer;
import dev.careen.kube.meta.Marks;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A namespace with the nodes a and b, which answer on a Service's node ports as kube-proxy and its pods would. */
final class Site implements AutoCloseable {
    static final Map<String, String> NODES = Map.of("a", "127.77.1.1", "b", "127.77.1.2");

    final Fixture fixture = Sandbox.shared().fixture("balanced");
    final int port = Support.freePort();
    /** The nodes on which a request for /slow has arrived. It is answered once {@link #slowRequestsMayEnd} opens. */
    final Set<String> holdingSlowRequests = ConcurrentHashMap.newKeySet();

    final CountDownLatch slowRequestsMayEnd = new CountDownLatch(1);
    final Set<String> withoutPods = ConcurrentHashMap.newKeySet();

    private final List<Integer> nodePorts = new ArrayList<>();
    private final Gateway gateway;
    private final Kube kube = fixture.kube();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, List<HttpServer>> servers = new ConcurrentHashMap<>();

    Site(Gateway gateway) {
        this.gateway = gateway;
        NODES.forEach((name, address) -> fixture.node(name)
                .with("status: {addresses: [{type: InternalIP, address: " + address + "}]}")
                .create());
    }

    /** Creates a Service of Careen's class, from YAML without its outer braces. */
    JsonNode create(String name, String spec) {
        ObjectNode service = Json.object("""
                metadata: {name: %s}
                spec: {type: LoadBalancer, loadBalancerClass: careen.dev/haproxy, ports: [{port: %d}]}
                """.formatted(name, port));
        return kube.post(fixture.path("services"), Json.merge(service, "spec: {" + spec + "}"));
    }

    /** Creates the one Service for which the nodes answer, and returns its address. */
    String serve(String name, String spec) throws IOException {
        JsonNode created = create(name, spec).path("spec");
        nodePorts.add(created.at("/ports/0/nodePort").asInt());
        if (created.has("healthCheckNodePort")) {
            nodePorts.add(created.path("healthCheckNodePort").asInt());
        }
        for (String node : NODES.keySet()) {
            powerOn(node);
        }
        String address = awaitAddress(name);
        // The first health checks may have come before the nodes listened.
        Set<String> healthy = NODES.keySet().stream()
                .filter(node -> !withoutPods.contains(node))
                .collect(toSet());
        waitFor(
                "the health checks",
                () -> healthy.stream()
                        .allMatch(node -> gateway.health(fixture.nodeName(node)).equals("UP")));
        return address;
    }

    String awaitAddress(String service) {
        String ip = "/loadBalancer/ingress/0/ip";
        return fixture.awaitStatus(
                        fixture.path("services/" + service),
                        status -> status.at(ip).isString())
                .at(ip)
                .asString();
    }

    String awaitEvent(String service, String reason) {
        String events = fixture.path("events?fieldSelector=involvedObject.name%3D" + service + ",reason%3D" + reason);
        waitFor(reason + " of " + service, () -> !kube.list(events).isEmpty());
        return kube.list(events).get(0).path("message").asString();
    }

    String mark(String node) {
        return fixture.getNode(node)
                .at("/metadata/annotations")
                .path(Marks.BALANCER)
                .asString("");
    }

    void powerOn(String node) throws IOException {
        for (int nodePort : nodePorts) {
            listen(node, nodePort);
        }
    }

    /** Cuts the node's connections, answered or not. */
    void powerOff(String node) {
        requireNonNullElse(servers.remove(node), List.<HttpServer>of()).forEach(server -> server.stop(0));
    }

    /** One request on a new connection, never retried: the node that answered, or "lost". */
    String request(String address, String path) {
        return request("127.77.2.1", address, path);
    }

    String request(String from, String address, String path) {
        try (var socket = new Socket(address, port, InetAddress.getByName(from), 0)) {
            socket.setSoTimeout(120_000);
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return answer.startsWith("HTTP/1.1 200") && !answer.endsWith("\n")
                    ? answer.substring(answer.lastIndexOf('\n') + 1)
                    : "lost";
        } catch (IOException cut) {
            return "lost";
        }
    }

    Set<String> answering(String address) {
        return IntStream.range(0, 8).mapToObj(i -> request(address, "/")).collect(toSet());
    }

    <T> Future<T> inBackground(Callable<T> work) {
        return threads.submit(work);
    }

    private void listen(String node, int nodePort) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(NODES.get(node), nodePort), 100);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            if (exchange.getRequestURI().getPath().equals("/slow")) {
                holdingSlowRequests.add(node);
                waitFor("leave to answer", () -> slowRequestsMayEnd.getCount() == 0);
            }
            exchange.sendResponseHeaders(withoutPods.contains(node) ? 503 : 200, node.length());
            exchange.getResponseBody().write(node.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        servers.computeIfAbsent(node, any -> new CopyOnWriteArrayList<>()).add(server);
    }

    @Override
    public void close() {
        slowRequestsMayEnd.countDown();
        kube.delete(fixture.path("services"));
        waitFor("the Services to go", () -> kube.list(fixture.path("services")).isEmpty());
        NODES.keySet().forEach(this::powerOff);
        threads.shutdown();
        fixture.close();
    }
}
