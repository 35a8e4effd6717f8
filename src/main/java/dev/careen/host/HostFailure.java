package dev.careen.host;

import dev.careen.util.Text;

/** Something on the host that Careen runs on did not work. The message says it all, so there is no stack trace. */
public final class HostFailure extends RuntimeException {
    public HostFailure(String message) {
        super(Text.oneLine(message, 1000), null, false, false);
    }
}
