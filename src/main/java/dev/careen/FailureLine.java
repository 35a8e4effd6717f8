package dev.careen;

import dev.careen.kube.client.ApiFailure;
import dev.careen.util.StartupFailure;
import dev.careen.util.Text;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.NestedExceptionUtils;

/** Puts the reason that the service cannot start into one line. */
final class FailureLine {
    private FailureLine() {}

    static String of(Throwable failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        String line =
                root instanceof StartupFailure || root instanceof IllegalArgumentException || root instanceof ApiFailure
                        ? String.valueOf(root.getMessage())
                        : root.toString();
        if (root instanceof UnboundConfigurationPropertiesException unknown) {
            return "unknown setting "
                    + Text.some(unknown.getUnboundProperties().stream()
                            .map(each -> each.getName().toString())
                            .toList());
        }
        for (Throwable cause = failure; cause != null && !(root instanceof StartupFailure); cause = cause.getCause()) {
            if (cause instanceof PortInUseException port) {
                return "port " + port.getPort() + " is in use; choose another with --server.port";
            }
            if (cause instanceof BindException setting) {
                return Text.oneLine("bad setting " + setting.getName() + ": " + line);
            }
        }
        return Text.oneLine(line);
    }
}
