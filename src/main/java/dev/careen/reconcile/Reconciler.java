package dev.careen.reconcile;

import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/** Looks at one thing, takes the next step and returns. It never sleeps, and throws to be tried again with backoff. */
public interface Reconciler {
    /** Returns when to look again if nothing wakes it first; empty to wait for an event or the resync. */
    Optional<Duration> reconcile(String key);

    /** Every key, looked at on becoming leader and at each resync. */
    Collection<String> keys();

    /** How often every key is looked at, in case a watch event was missed. */
    default Duration resync() {
        return Duration.ofMinutes(5);
    }

    default int workers() {
        return 1;
    }
}
