package dev.careen.cli;

import java.io.PrintWriter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Shell completion, made from the commands themselves so that it cannot fall behind them. */
@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh. Load it with: source <(careen completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private CommandLine.Model.CommandSpec spec;

    @Option(names = "--after", hidden = true, description = "List the commands, or the flags of this one")
    private @Nullable String after;

    @Override
    public void run() {
        CommandLine root = spec.root().commandLine();
        PrintWriter out = spec.commandLine().getOut();
        if (after == null) {
            out.print(AutoComplete.bash("careen", root.setCommandName("careen")));
            return;
        }
        // For kubectl, which asks a plugin for its words each time.
        CommandLine command = root.getSubcommands().get(after);
        Stream<String> words = command == null
                ? root.getSubcommands().keySet().stream()
                : command.getCommandSpec().options().stream()
                        .filter(option -> !option.hidden())
                        .map(CommandLine.Model.OptionSpec::longestName);
        words.forEach(out::println);
    }
}
