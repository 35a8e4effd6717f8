package dev.careen.util.yaml;

import dev.careen.util.Json;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes YAML that kubectl and Careen read back as the same values. It serves one thread. */
public final class YamlWriter {
    private final Yaml yaml;

    public YamlWriter() {
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setSplitLines(false);
        yaml = new Yaml(options);
        // Text that a resolver would take for another type is quoted. The library's own miss 089, 0o7 and y.
        yaml.addImplicitResolver(Tag.INT, Pattern.compile("[-+]?(?:[0-9_]+|0[oOxX][0-9a-fA-F_]+)"), "-+0123456789");
        yaml.addImplicitResolver(Tag.BOOL, Pattern.compile("[yYnN]"), "yYnN");
    }

    /** The same fields as the value has in JSON. */
    public String write(Object value) {
        return yaml.dump(Json.MAPPER.convertValue(value, Object.class));
    }
}
