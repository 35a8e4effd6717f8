package dev.careen.cli.io;

import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.YamlWriter;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** The {@code -o} flag, and the way to the screen. The answer goes to standard output, and all else to standard error. */
public final class Output {
    /** The forms of an answer. */
    public enum Format {
        TEXT,
        JSON,
        YAML;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec(Spec.Target.MIXEE)
    private CommandLine.Model.CommandSpec spec;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text, json or yaml. JSON is what the route returns.")
    private Format format = Format.TEXT;

    public Format format() {
        return format;
    }

    public boolean isTerminal() {
        return spec.commandLine().getColorScheme().ansi().enabled();
    }

    /** As the user types it, such as {@code kubectl careen}. */
    public String program() {
        return spec.root().name();
    }

    public PrintWriter out() {
        return spec.commandLine().getOut();
    }

    public void answer(Object value, Supplier<String> text) {
        out().print(
                        switch (format) {
                            case TEXT -> coloured(text.get());
                            case JSON -> indented(value);
                            case YAML -> new YamlWriter().write(value);
                        });
        out().flush();
    }

    /** Lines for a person on the way to the answer. They keep out of JSON and YAML. */
    public void narrate(String lines) {
        PrintWriter writer = format == Format.TEXT ? out() : spec.commandLine().getErr();
        writer.print(format == Format.TEXT ? coloured(lines) : lines);
        writer.flush();
    }

    public void warn(String message) {
        spec.commandLine().getErr().println("careen: " + Text.oneLine(message));
    }

    public static String indented(Object value) {
        var lines = new DefaultIndenter("  ", "\n");
        var printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(lines)
                .withArrayIndenter(lines);
        return Json.MAPPER.writer().with(printer).writeValueAsString(value) + "\n";
    }

    private String coloured(String text) {
        return isTerminal() ? Colours.applyTo(text) : text;
    }
}
