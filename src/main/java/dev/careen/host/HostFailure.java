package dev.careen.host;

import dev.careen.util.ExpectedFailure;
import dev.careen.util.Text;

/** Something on the host that Careen runs on did not work. The message says it all, so there is no stack trace. */
public final class HostFailure extends RuntimeException implements ExpectedFailure {
    public HostFailure(String message) {
        super(Text.oneLine(message, 1000), null, false, false);
    }

    @Override
    public String problem() {
        return String.valueOf(getMessage());
    }
}
