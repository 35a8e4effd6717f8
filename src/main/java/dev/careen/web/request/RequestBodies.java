package dev.careen.web.request;

import static java.util.stream.Collectors.joining;

import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import dev.careen.util.yaml.FileText;
import dev.careen.util.yaml.TypingSlips;
import dev.careen.util.yaml.YamlDocuments;
import java.util.List;
import java.util.Map;
import org.springframework.util.ClassUtils;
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
    /** In YAML a boolean may be in quotes. */
    private static final JsonMapper FROM_YAML = JSON.rebuild()
            .withCoercionConfig(
                    LogicalType.Boolean,
                    config -> config.setCoercion(CoercionInputShape.String, CoercionAction.TryConvert))
            .build();

    private RequestBodies() {}

    public static <T> T read(byte[] body, boolean json, Class<T> type) {
        String text = FileText.decode(body);
        return TypingSlips.naming(text, () -> {
            JsonNode tree = Json.object();
            try {
                Document document = json ? jsonDocument(text) : yamlDocument(text);
                tree = document.tree();
                InvalidInput.check(tree.isObject(), "body", "must be an object with named fields");
                return document.bind(json ? JSON : FROM_YAML, type);
            } catch (JacksonException malformed) {
                throw explain(malformed, tree);
            }
        });
    }

    private static Document jsonDocument(String text) {
        return new Document(1, 1, JSON.readTree(text), Map.of(), "");
    }

    private static Document yamlDocument(String text) {
        if (text.stripLeading().startsWith("{")) {
            try {
                // YAML forbids the tabs that JSON may be indented with.
                return jsonDocument(text);
            } catch (JacksonException notJson) {
                // It may be YAML in flow style.
            }
        }
        List<Document> filled = YamlDocuments.in(text).stream()
                .filter(document -> !document.tree().isNull())
                .toList();
        InvalidInput.check(filled.size() <= 1, "body", "holds several YAML documents; send one");
        Document document = filled.isEmpty() ? jsonDocument("{}") : filled.get(0);
        InvalidInput.check(
                document.repeatedKey().isEmpty(),
                "body",
                "gives \"" + Text.oneLine(document.repeatedKey(), 100) + "\" twice; keep one");
        return document;
    }

    private static InvalidInput explain(JacksonException malformed, JsonNode tree) {
        if (malformed.getCause() instanceof InvalidInput refusal) {
            return refusal;
        }
        String field = malformed.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(joining())
                .replaceFirst("^\\.", "");
        if (malformed instanceof UnrecognizedPropertyException unknown) {
            return new InvalidInput(
                    field,
                    "is not a known field; the fields are "
                            + unknown.getKnownPropertyIds().stream()
                                    .map(String::valueOf)
                                    .sorted()
                                    .collect(joining(", ")));
        }
        if (malformed instanceof MismatchedInputException mismatch && !field.isEmpty()) {
            Class<?> wanted = mismatch.getTargetType();
            JsonNode given = tree.at("/" + field.replaceAll("[.\\[]", "/").replace("]", ""));
            boolean quoted = given.isString()
                    && given.asString().matches("-?\\d+|true|false")
                    && wanted != null
                    && ClassUtils.isPrimitiveOrWrapper(wanted);
            return new InvalidInput(
                    field, "must be " + InvalidInput.describe(wanted) + (quoted ? ", without quotes" : ""));
        }
        int line = malformed.getLocation() == null ? 0 : malformed.getLocation().getLineNr();
        String cause =
                Text.oneLine(malformed.getOriginalMessage().replaceAll("\\s*\\((start marker|bound as).*", ""), 300);
        return new InvalidInput(
                field.isEmpty() ? "body" : field,
                "cannot be read" + (line > 0 ? " at line " + line : "") + ": " + cause);
    }
}
