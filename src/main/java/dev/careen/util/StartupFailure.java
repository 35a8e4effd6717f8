package dev.careen.util;

/** A reason not to start, as the one line that the operator reads. */
public final class StartupFailure extends RuntimeException {
    public StartupFailure(String message) {
        super(message);
    }
}
