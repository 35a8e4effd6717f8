package dev.careen.cli;

import dev.careen.sandbox.Result;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs the command line in this JVM. */
public final class CommandLineRuns {
    private CommandLineRuns() {}

    public static Result careen(Object... words) {
        return run(false, words);
    }

    public static Result onTerminal(Object... words) {
        return run(true, words);
    }

    private static Result run(boolean terminal, Object... words) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] arguments = Arrays.stream(words).map(String::valueOf).toArray(String[]::new);
        int code = CareenCommand.run("careen", new PrintWriter(out), new PrintWriter(err), terminal, arguments);
        return new Result(code, out.toString(), err.toString());
    }
}
