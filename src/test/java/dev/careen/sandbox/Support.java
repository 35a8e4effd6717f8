package dev.careen.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.awaitility.Awaitility;
import org.opentest4j.TestAbortedException;

/** Small things that the rest of the sandbox shares. */
public final class Support {
    private static final Set<Integer> PORTS_GIVEN_OUT = ConcurrentHashMap.newKeySet();

    private Support() {}

    /** Waits for a condition, through refused connections, with a bound that suits a busy machine. */
    public static void waitFor(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(3))
                .ignoreException(UncheckedIOException.class)
                .until(condition);
    }

    /**
     * A loopback port that is free now, and that this JVM has not given out before. The two JVMs of a build each have a range
     * below the system's own, so that nothing takes the port before it is used.
     */
    public static int freePort() {
        int first = 10_000 + 10_000 * (Integer.getInteger("careen.fork", 0) % 2);
        return ThreadLocalRandom.current()
                .ints(1000, first, first + 10_000)
                .filter(port -> PORTS_GIVEN_OUT.add(port) && isFree(port))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    /** The path of a program, such as {@code java}, in the JDK that runs the tests. */
    public static String jdkProgram(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** To be thrown when the machine lacks something: it skips the test, or with CI=true fails it. */
    public static RuntimeException unavailable(String reason) {
        return "true".equals(System.getenv("CI"))
                ? new IllegalStateException(reason)
                : new TestAbortedException(reason);
    }

    static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "sandbox");
        thread.setDaemon(true);
        return thread;
    }
}
