package dev.careen.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.careen.sandbox.Sandbox;
import dev.careen.util.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** Stands between Careen and the API server on loopback, and spoils a share of the calls. WireMock cannot relay a watch. */
final class FaultyProxy implements AutoCloseable {
    enum Fault {
        NONE,
        THROTTLED,
        ERROR,
        SLOW,
        SILENT,
        /** A write that succeeds unanswered, or a watch that has expired. */
        LOST
    }

    private final URI upstream;
    private final HttpClient client;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("proxy"));
    private final List<String> writes = new CopyOnWriteArrayList<>();
    private final Map<Fault, Integer> injected = new ConcurrentHashMap<>();
    private final List<InputStream> watches = new CopyOnWriteArrayList<>();
    private volatile Random dice = new Random(0);
    private volatile double share;

    FaultyProxy(Sandbox sandbox) throws IOException {
        upstream = sandbox.server();
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(sandbox.authority().trusting())
                .build();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Writes are spoilt this often, and the far more frequent reads a third as often. */
    void spoil(double shareOfWrites, long seed) {
        dice = new Random(seed);
        share = shareOfWrites;
    }

    /** Breaks some of the open watches, whose next try may then be spoilt. */
    void cutWatches() throws IOException {
        for (InputStream watch : watches) {
            if (dice.nextInt(3) == 0) {
                watch.close();
            }
        }
    }

    /** Each write that has reached the API server since the last call, as "METHOD path". */
    List<String> takeWrites() {
        List<String> taken = List.copyOf(writes);
        writes.clear();
        return taken;
    }

    long writesTo(String pattern) {
        return writes.stream().filter(Pattern.compile(pattern).asPredicate()).count();
    }

    Map<Fault, Integer> injected() {
        return new TreeMap<>(injected);
    }

    private void handle(HttpExchange exchange) throws IOException {
        boolean read = exchange.getRequestMethod().equals("GET");
        boolean watch = String.valueOf(exchange.getRequestURI().getQuery()).contains("watch=true");
        Fault fault = dice.nextDouble() < (read && !watch ? share / 3 : share)
                ? Fault.values()[1 + dice.nextInt(5)]
                : Fault.NONE;
        injected.merge(fault, 1, Integer::sum);
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            switch (fault) {
                case THROTTLED -> {
                    exchange.getResponseHeaders().add("Retry-After", "1");
                    answer(exchange, 429, "Too many requests, please try again later.");
                }
                case ERROR -> answer(exchange, 500, "{\"message\": \"injected\"}");
                case SILENT -> Threads.pause(Duration.ofSeconds(5));
                case LOST -> {
                    if (watch) {
                        answer(exchange, 200, "{\"type\": \"ERROR\", \"object\": {\"code\": 410}}\n");
                    } else {
                        forward(exchange, body).body().close();
                    }
                }
                case SLOW, NONE -> {
                    Threads.pause(Duration.ofMillis(fault == Fault.SLOW ? dice.nextInt(2500) : 0));
                    relay(exchange, forward(exchange, body), watch);
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private HttpResponse<InputStream> forward(HttpExchange exchange, byte[] body)
            throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(upstream.resolve(exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
        for (String header : List.of("Authorization", "Accept", "Content-Type")) {
            Optional.ofNullable(exchange.getRequestHeaders().getFirst(header))
                    .ifPresent(value -> request.header(header, value));
        }
        if (!exchange.getRequestMethod().equals("GET")
                && !String.valueOf(exchange.getRequestURI().getQuery()).contains("dryRun")) {
            writes.add(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath());
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    }

    private void relay(HttpExchange exchange, HttpResponse<InputStream> response, boolean watch) throws IOException {
        response.headers()
                .firstValue("Retry-After")
                .ifPresent(value -> exchange.getResponseHeaders().add("Retry-After", value));
        exchange.sendResponseHeaders(response.statusCode(), 0);
        try (InputStream from = response.body()) {
            if (watch) {
                watches.add(from);
            }
            OutputStream to = exchange.getResponseBody();
            byte[] buffer = new byte[16384];
            for (int length = 0; length >= 0; length = from.read(buffer)) {
                to.write(buffer, 0, length);
                to.flush();
            }
        } finally {
            watches.remove(response.body());
        }
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(text.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
