package dev.careen.loadbalancer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.careen.host.HostFailure;
import dev.careen.util.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The command line of HAProxy's master process, which also reaches the workers that earlier reloads left to finish. */
record MasterSocket(Path path) {
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /** The answer to {@code show proc}. */
    record Processes(int reloads, List<String> workers) {
        static Processes parse(String answer) {
            List<String[]> rows = answer.lines()
                    .map(line -> line.split("\\s+", -1))
                    .filter(row -> row.length > 2)
                    .toList();
            String[] master = rows.stream()
                    .filter(row -> row[1].equals("master"))
                    .findFirst()
                    .orElseThrow(
                            () -> new HostFailure("HAProxy's socket does not answer as a master's does: " + answer));
            return new Processes(
                    Integer.parseInt(master[2]),
                    rows.stream()
                            .filter(row -> row[1].equals("worker"))
                            .map(row -> row[0])
                            .toList());
        }
    }

    Processes processes() {
        return Processes.parse(ask("show proc"));
    }

    /** The names of the current worker's backends. */
    List<String> backends() {
        String answer = ask("@1 show backend");
        if (!answer.startsWith("# name")) {
            throw new HostFailure("HAProxy has no worker that answers: " + answer);
        }
        return answer.lines().toList();
    }

    /** A worker's servers as CSV; empty once it has exited. While it is exiting, it is listed and says nothing. */
    String servers(String worker) {
        long end = System.nanoTime() + DEADLINE.toNanos();
        do {
            String answer = ask("@!" + worker + " show stat -1 4 -1");
            if (answer.startsWith("# pxname,svname,qcur,qmax,scur,") && answer.endsWith("\n\n")) {
                return answer;
            }
            if (!processes().workers().contains(worker)) {
                return "";
            }
        } while (System.nanoTime() - end < 0 && Threads.pause(Duration.ofMillis(20)));
        throw new HostFailure("HAProxy's worker " + worker + " does not report its connections");
    }

    String ask(String command) {
        long end = System.nanoTime() + DEADLINE.toNanos();
        try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
                var selector = Selector.open()) {
            channel.write(UTF_8.encode(command + "\n"));
            channel.shutdownOutput().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            var answer = new ByteArrayOutputStream();
            byte[] chunk = new byte[16_384];
            for (int read = 0; read >= 0; read = channel.read(ByteBuffer.wrap(chunk))) {
                answer.write(chunk, 0, read);
                if (System.nanoTime() - end > 0) {
                    throw new IOException("no answer within " + DEADLINE.toSeconds() + "s");
                }
                selector.select(ready -> {}, 100);
            }
            return answer.toString(UTF_8);
        } catch (IOException failure) {
            throw new HostFailure("cannot talk to HAProxy's master socket " + path + ": " + failure.getMessage());
        }
    }
}
