package dev.careen.web.request;

import dev.careen.web.problem.Problems;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Counts the calls that stay open, so that they are bounded, and ends them when the service stops. */
@Component
public final class OpenCalls {
    private final Set<Runnable> open = ConcurrentHashMap.newKeySet();
    private final int most;
    private volatile boolean closing;

    OpenCalls(WebSettings settings, MeterRegistry meters) {
        this.most = settings.limits().maxOpenCalls();
        Gauge.builder("careen.http.open.calls", open::size)
                .description("Event streams and ?wait calls")
                .register(meters);
    }

    /**
     * Takes a place, or refuses with 429.
     *
     * @param end makes the call answer now
     * @return gives the place back
     */
    public synchronized Runnable admit(Runnable end) {
        if (closing) {
            throw Problems.unavailable("SHUTTING_DOWN", "This replica is stopping. Try again.");
        }
        if (open.size() >= most) {
            throw Problems.busy(
                    most + " event streams and ?wait calls are open already. Try again later, or ask without waiting.");
        }
        open.add(end);
        return () -> open.remove(end);
    }

    @EventListener(ContextClosedEvent.class)
    void endAll() {
        synchronized (this) {
            closing = true;
        }
        open.forEach(Runnable::run);
    }
}
