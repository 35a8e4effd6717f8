package dev.careen.realnodes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The program behind {@link Traffic}. In each round it sends one request to each address, on a new connection and
 * without waiting for earlier ones, and prints "ADDRESS ROUND served" or "ADDRESS ROUND lost".
 */
public final class RequestSender {
    static final int ROUNDS_A_SECOND = 50;
    static final int TIMEOUT_SECONDS = 2;

    private RequestSender() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] addresses) {
        ExecutorService senders = Executors.newCachedThreadPool();
        AtomicInteger rounds = new AtomicInteger();
        Runnable next = () -> {
            int round = rounds.getAndIncrement();
            for (String address : addresses) {
                senders.execute(
                        () -> System.out.println(address + " " + round + (isServed(address) ? " served" : " lost")));
            }
        };
        Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(next, 0, 1000 / ROUNDS_A_SECOND, TimeUnit.MILLISECONDS);
    }

    /** A plain socket, because an HTTP client would hide a loss by trying again. */
    private static boolean isServed(String address) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, 80), TIMEOUT_SECONDS * 1000);
            socket.setSoTimeout(TIMEOUT_SECONDS * 1000);
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII).endsWith("served\n");
        } catch (IOException e) {
            return false;
        }
    }
}
