package dev.careen.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.util.Threads;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollerTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final FakeTiming pace = new FakeTiming();
    private final AtomicInteger fetches = new AtomicInteger();
    private Supplier<String> source = () -> "first";
    private final Poller<String> poller = pollerWithTimeout(Duration.ofSeconds(20));

    private Poller<String> pollerWithTimeout(Duration timeout) {
        Supplier<String> counted = () -> {
            fetches.incrementAndGet();
            return source.get();
        };
        return new Poller<>(
                "test",
                counted,
                new PollerSettings(SECOND, 5, 5, Duration.ofSeconds(5), timeout),
                pace,
                new SimpleMeterRegistry());
    }

    private void fail(int times) {
        source = () -> {
            throw ApiFailure.noAnswer("list", "refused");
        };
        IntStream.range(0, times).forEach(i -> poller.poll());
    }

    @Test
    void startsNeitherReadyNorBootstrapped() {
        assertThat(poller.status()).isEqualTo(new PollerStatus(false, false, 0, null, null));
    }

    @Test
    void fetchesAtOnceAndThenOneIntervalAfterEachFetchEnds() {
        List<Duration> starts = new ArrayList<>();
        source = () -> {
            starts.add(pace.elapsed());
            pace.advance(Duration.ofSeconds(2));
            return "slow";
        };
        pace.afterEachPause(() -> starts.size() < 3);

        poller.loop();

        assertThat(starts).extracting(Duration::toSeconds).containsExactly(0L, 3L, 6L);
    }

    @Test
    void fourFailuresServeTheOldValueAndTheFifthWithholdsIt() {
        poller.poll();
        fail(4);
        assertThat(poller.read()).isEqualTo("first");

        fail(1);

        assertThatThrownBy(poller::read).hasMessageContaining("refused");
        assertThat(pace.elapsed()).as("a bootstrapped read does not wait").isZero();
    }

    @Test
    void oneSuccessClearsEverything() {
        fail(7);
        source = () -> "again";

        poller.poll();

        assertThat(poller.status()).isEqualTo(new PollerStatus(true, true, 0, null, pace.now()));
    }

    @Test
    void anEarlyReadTriesFiveTimesAndNeverFetches() {
        assertThatThrownBy(poller::read).hasMessage("The test poller is not ready");

        assertThat(pace.elapsed()).isEqualTo(Duration.ofSeconds(4));
        assertThat(fetches).hasValue(0);
    }

    @Test
    void anEarlyReadReturnsAsSoonAsThereIsAValue() {
        pace.afterEachPause(() -> {
            poller.poll();
            return true;
        });

        assertThat(poller.read()).isEqualTo("first");
        assertThat(pace.elapsed()).isEqualTo(SECOND);
    }

    @Test
    void theGraceRunsFromTheFirstReadAndLeavesReadinessAlone() {
        pace.advance(Duration.ofHours(1));
        assertThat(poller.status().bootstrapped()).isFalse();
        assertThatThrownBy(poller::read).isInstanceOf(ViewUnavailable.class);
        assertThat(poller.status().bootstrapped()).isFalse();

        pace.advance(SECOND);

        assertThat(poller.status()).isEqualTo(new PollerStatus(false, true, 0, null, null));
    }

    @Test
    void aFetchThatHangsHasFailed() {
        source = () -> "woken " + Threads.pause(Duration.ofHours(1));
        Poller<String> impatient = pollerWithTimeout(Duration.ofMillis(20));

        impatient.poll();

        assertThat(impatient.status().consecutiveFailures()).isEqualTo(1);
    }

    @Test
    void isAliveWhileItsLoopTurnsEvenIfEveryFetchFails() {
        pace.advance(Duration.ofMinutes(5));
        assertThat(poller.isAlive()).isFalse();

        fail(9);

        assertThat(poller.isAlive()).isTrue();
    }
}
