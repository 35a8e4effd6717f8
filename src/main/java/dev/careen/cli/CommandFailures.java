package dev.careen.cli;

import dev.careen.cli.io.CommandFailure;
import dev.careen.cli.io.ExitCodes;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.util.InvalidInput;
import dev.careen.util.NotFound;
import dev.careen.util.StartupFailure;
import dev.careen.util.Text;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Puts whatever went wrong into a line that names the cause, and picks the exit code. */
final class CommandFailures {
    /** Where a message of the HTTP API points to a route. */
    private static final Pattern ROUTE = Pattern.compile("GET /api/v1/(\\w+) lists them");

    private CommandFailures() {}

    static int misuse(CommandLine.ParameterException misuse) {
        CommandLine command = misuse.getCommandLine();
        say(command, String.valueOf(misuse.getMessage()));
        CommandLine.UnmatchedArgumentException.printSuggestions(misuse, command.getErr());
        command.getErr().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
        return ExitCodes.USAGE;
    }

    static int failure(Exception failure, CommandLine command) {
        if (failure instanceof InvalidInput invalid) {
            return misuse(new CommandLine.ParameterException(command, FlagNames.inMessageOf(invalid)));
        }
        boolean explainsItself = failure instanceof CommandFailure
                || failure instanceof ApiFailure
                || failure instanceof NotFound
                || failure instanceof StartupFailure
                || failure instanceof ViewUnavailable;
        String message = explainsItself ? String.valueOf(failure.getMessage()) : "unexpected failure: " + failure;
        return say(command, ROUTE.matcher(message).replaceFirst("kubectl get $1 lists them"));
    }

    static int say(CommandLine command, String message) {
        command.getErr().println("careen: " + Text.oneLine(message));
        return ExitCodes.FAILURE;
    }
}
