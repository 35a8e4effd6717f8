package dev.careen.util;

import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a lasting problem when it begins and when it ends, and not in between. */
public final class DeduplicatingLogger {
    private final Logger log;
    private final String subject;
    private final AtomicReference<String> current = new AtomicReference<>("");

    public DeduplicatingLogger(Class<?> source, String subject) {
        this.log = LoggerFactory.getLogger(source);
        this.subject = subject;
    }

    public void raise(RuntimeException failure) {
        if (failure instanceof ExpectedFailure expected) {
            if (isNew(expected.problem())) {
                log.warn("{}: {}", subject, failure.getMessage());
            }
        } else if (isNew(failure.getClass().getName())) {
            log.error("{} failed", subject, failure);
        }
    }

    public void raise(String message) {
        if (isNew(message)) {
            log.warn("{}: {}", subject, Text.oneLine(message));
        }
    }

    public void clear() {
        if (!current.getAndSet("").isEmpty()) {
            log.info("{}: working again", subject);
        }
    }

    private boolean isNew(String problem) {
        return !current.getAndSet(problem).equals(problem);
    }
}
