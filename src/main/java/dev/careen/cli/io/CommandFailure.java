package dev.careen.cli.io;

/** A command cannot do what was asked. The message says why, and what to do. */
public final class CommandFailure extends RuntimeException {
    public CommandFailure(String message) {
        super(message, null, false, false);
    }
}
