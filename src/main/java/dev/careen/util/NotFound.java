package dev.careen.util;

/** A user named something that does not exist. */
public final class NotFound extends RuntimeException {
    public NotFound(String message) {
        super(message, null, false, false);
    }
}
