package dev.careen.web.request;

import static java.util.stream.Collectors.joining;

import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.FileText;
import dev.careen.web.problem.Problem;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLParser;

/** Reads a request's body strictly, so that a typo never does more than was meant. */
public final class RequestBodies {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .withCoercionConfig(
                    LogicalType.Enum, config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
            .build();
    /** YAML may spell a boolean {@code True}, which the parser hands over as text. */
    private static final JsonMapper FROM_YAML = JSON.rebuild()
            .withCoercionConfig(
                    LogicalType.Boolean,
                    config -> config.setCoercion(CoercionInputShape.String, CoercionAction.TryConvert))
            .build();

    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private RequestBodies() {}

    public static <T> T read(byte[] body, boolean json, Class<T> type) {
        try {
            String text = FileText.decode(body);
            JsonNode tree = json ? JSON.readTree(text) : readYaml(text);
            Problem.check(tree.isObject(), "body", "must be an object with named fields");
            return (json ? JSON : FROM_YAML).treeToValue(tree, type);
        } catch (JacksonException malformed) {
            throw explain(malformed);
        }
    }

    private static JsonNode readYaml(String text) {
        if (text.stripLeading().startsWith("{")) {
            try {
                // YAML forbids the tabs that JSON may be indented with.
                return JSON.readTree(text);
            } catch (JacksonException notJson) {
                // It may be YAML in flow style.
            }
        }
        try (YAMLParser tokens = (YAMLParser) YAML.createParser(FileText.forYamlParser(text))) {
            while (tokens.nextToken() != null) {
                // The parser would hand over the anchor's name in place of its value.
                Problem.check(
                        !tokens.isCurrentAlias(), "body", "YAML aliases are not supported here; write the value out");
            }
        }
        try (var documents =
                YAML.readerFor(JsonNode.class).<JsonNode>readValues(YAML.createParser(FileText.forYamlParser(text)))) {
            List<JsonNode> filled = documents.readAll().stream()
                    .filter(each -> each != null && !each.isNull() && !each.equals(Json.tree("")))
                    .toList();
            Problem.check(filled.size() <= 1, "body", "holds several YAML documents; send one");
            return filled.isEmpty() ? Json.object() : filled.get(0);
        }
    }

    private static Problem explain(JacksonException malformed) {
        if (malformed.getCause() instanceof Problem problem) {
            return problem;
        }
        String field = malformed.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(joining())
                .replaceFirst("^\\.", "");
        if (malformed instanceof UnrecognizedPropertyException unknown) {
            return Problem.invalid(
                    field,
                    "is not a known field; the fields are "
                            + unknown.getKnownPropertyIds().stream()
                                    .map(String::valueOf)
                                    .sorted()
                                    .collect(joining(", ")));
        }
        if (malformed instanceof MismatchedInputException mismatch && !field.isEmpty()) {
            return Problem.invalid(field, "must be " + describe(mismatch.getTargetType()));
        }
        int line = malformed.getLocation() == null ? 0 : malformed.getLocation().getLineNr();
        String cause =
                Text.oneLine(malformed.getOriginalMessage().replaceAll("\\s*\\((start marker|bound as).*", ""), 300);
        return Problem.invalid(
                field.isEmpty() ? "body" : field,
                "cannot be read" + (line > 0 ? " at line " + line : "") + ": " + cause);
    }

    public static String describe(@Nullable Class<?> type) {
        if (type == null) {
            return "of another type";
        }
        if (type.isEnum()) {
            return "one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(String::valueOf)
                            .collect(joining(", "));
        }
        return switch (type.getSimpleName()) {
            case "boolean", "Boolean" -> "true or false";
            case "int", "Integer", "long", "Long" -> "a whole number";
            case "String" -> "text";
            default -> Collection.class.isAssignableFrom(type) ? "a list" : "an object";
        };
    }
}
