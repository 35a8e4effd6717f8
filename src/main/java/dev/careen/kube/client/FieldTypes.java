package dev.careen.kube.client;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.gson.annotations.SerializedName;
import dev.careen.kube.meta.IntOrPercent;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import dev.careen.util.Text;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.openapi.models.V1Pod;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Holds an object from a file to the types of Kubernetes' API, which it takes from the client library's models. Careen's
 * decoders trust the API server, and would read a field of another type as empty.
 */
@SuppressWarnings("ReferenceEquality") // A value that needs no conversion is returned itself.
public final class FieldTypes {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final String MODELS = V1Pod.class.getPackageName();
    private static final Set<String> COUNTS = Set.of("minAvailable", "maxUnavailable", "maxSurge");
    private static final Map<Type, Expected> BY_TYPE = new ConcurrentHashMap<>();
    private static final Map<Resource, Expected> BY_RESOURCE = new ConcurrentHashMap<>();

    /** What the API has at one place of an object. Reflection is slow, so each type is looked at once. */
    private sealed interface Expected {}

    private record Anything() implements Expected {}

    private record Scalar(Class<?> type) implements Expected {}

    private record ListOf(Expected items) implements Expected {}

    private record MapOf(Expected values) implements Expected {}

    /** Its fields' types are looked at when they first occur, since most never do. */
    private record Model(Map<String, Supplier<Expected>> fields) implements Expected {}

    /** The type that a part is known to have, so that a part which objects share is looked at once. */
    private static final class Passed {
        private @Nullable Expected as;
    }

    @SuppressWarnings("UnnecessaryLambda") // The one instance is the key under which a part keeps the result.
    private static final Function<JsonNode, Passed> PASSED = any -> new Passed();

    private final Map<JsonNode, String> spellings;

    /** The names and indexes that lead to the value at hand. */
    private final Deque<Object> path = new ArrayDeque<>();

    private FieldTypes(Map<JsonNode, String> spellings) {
        this.spellings = spellings;
    }

    /**
     * Converts the values whose meaning is plain, such as a number in quotes. Only the object itself is changed: a part
     * that holds such a value is replaced by a copy.
     *
     * @param spellings how the file wrote each unquoted value, for the fields that are text
     * @throws IllegalArgumentException naming the first field that cannot be converted
     */
    public static void conform(JsonNode object, Resource resource, Map<JsonNode, String> spellings) {
        JsonNode converted =
                new FieldTypes(spellings).conformed(object, BY_RESOURCE.computeIfAbsent(resource, FieldTypes::modelOf));
        if (converted != object) {
            ((ObjectNode) object).setAll((ObjectNode) converted);
        }
    }

    /** The value itself unless something in it is converted. */
    private JsonNode conformed(JsonNode value, Expected expected) {
        if (value instanceof NullNode || expected instanceof Anything) {
            return value;
        }
        if (expected instanceof Scalar scalar) {
            return scalar.type() == String.class && value instanceof StringNode ? value : scalar(value, scalar.type());
        }
        Passed passed = SharedTrees.once(value, PASSED);
        if (passed.as == expected) {
            return value;
        }
        JsonNode converted = expected instanceof ListOf list ? list(value, list.items()) : object(value, expected);
        passed.as = converted == value ? expected : null;
        return converted;
    }

    private JsonNode list(JsonNode value, Expected items) {
        require(value instanceof ArrayNode || isEmptyContainer(value), value, "a list");
        ArrayNode copy = null;
        for (int i = 0; i < value.size(); i++) {
            path.addLast(i);
            JsonNode item = conformed(value.get(i), items);
            path.removeLast();
            if (item != value.get(i)) {
                copy = copy == null ? NODES.arrayNode().addAll((ArrayNode) value) : copy;
                copy.set(i, item);
            }
        }
        return copy == null ? value : copy;
    }

    private JsonNode object(JsonNode value, Expected expected) {
        require(value instanceof ObjectNode || isEmptyContainer(value), value, "an object");
        ObjectNode copy = null;
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            path.addLast(field.getKey());
            JsonNode converted = conformed(field.getValue(), ofField(expected, field.getKey()));
            path.removeLast();
            if (converted != field.getValue()) {
                copy = copy == null ? NODES.objectNode().setAll((ObjectNode) value) : copy;
                copy.set(field.getKey(), converted);
            }
        }
        return copy == null ? value : copy;
    }

    private static Expected ofField(Expected object, String name) {
        if (object instanceof MapOf map) {
            return map.values();
        }
        Supplier<Expected> field = ((Model) object).fields().get(name);
        return field == null ? new Anything() : field.get();
    }

    private JsonNode scalar(JsonNode value, Class<?> type) {
        if (type == Integer.class || type == Long.class) {
            if (value.isIntegralNumber() && (type == Long.class ? value.canConvertToLong() : value.canConvertToInt())) {
                return value;
            }
            String digits = Json.text(value).strip();
            require(
                    digits.matches(type == Long.class ? "-?\\d{1,18}(\\.0*)?" : "-?\\d{1,9}(\\.0*)?"),
                    value,
                    "a whole number");
            return NODES.numberNode(new BigDecimal(digits).longValue());
        }
        if (type == Boolean.class) {
            if (value.isBoolean()) {
                return value;
            }
            require(Json.text(value).matches("(?i)true|false"), value, "true or false");
            return NODES.booleanNode(Boolean.parseBoolean(Json.text(value)));
        }
        require(value.isValueNode(), value, "a single value");
        if (type == IntOrString.class && COUNTS.contains(path.getLast().toString())) {
            require(IntOrPercent.parse(value.asString()).isPresent(), value, "a whole number or a percentage");
        }
        if (type != String.class || value.isString()) {
            return value;
        }
        // A condition's status is True or False, which YAML takes for a boolean once it has lost its quotes.
        return value.isBoolean() && path.getLast().equals("status")
                ? NODES.stringNode(value.booleanValue() ? "True" : "False")
                : NODES.stringNode(spellings.getOrDefault(value, value.asString()));
    }

    /** Some tools cannot tell an empty list from an empty object. */
    private static boolean isEmptyContainer(JsonNode value) {
        return value.isContainer() && value.isEmpty();
    }

    private void require(boolean holds, JsonNode value, String wanted) {
        if (!holds) {
            String where = path.stream()
                    .map(step -> step instanceof Integer ? "[" + step + "]" : "." + step)
                    .collect(joining());
            throw new IllegalArgumentException(where.replaceFirst("^\\.", "") + " must be " + wanted + ", and is "
                    + (value.isArray() ? "a list" : value.isObject() ? "an object" : shown(value, wanted)));
        }
    }

    /** Text in place of a list or an object is often that whole object, which may hold a secret. */
    private static String shown(JsonNode value, String wanted) {
        return wanted.matches("a list|an object") ? "a single value" : Text.oneLine(value.toString(), 40);
    }

    private static Expected modelOf(Resource resource) {
        String model = MODELS + (resource.equals(Resource.EVENTS) ? ".CoreV1" : ".V1") + resource.kind();
        return resource.isBuiltIn() && ClassUtils.isPresent(model, null)
                ? expected(ClassUtils.resolveClassName(model, null))
                : new Anything();
    }

    private static Expected expected(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? new ListOf(expected(arguments[0]))
                    : new MapOf(expected(arguments[1]));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.getPackageName().equals(MODELS) && !plain.isEnum()) {
            return BY_TYPE.computeIfAbsent(plain, any -> new Model(fieldsOf(plain)));
        }
        return plain == Object.class ? new Anything() : new Scalar(plain);
    }

    private static Map<String, Supplier<Expected>> fieldsOf(Class<?> model) {
        return Arrays.stream(model.getDeclaredFields())
                .filter(field -> field.isAnnotationPresent(SerializedName.class))
                .collect(toMap(
                        field -> field.getAnnotation(SerializedName.class)
                                .value()
                                .intern(),
                        field -> SingletonSupplier.of(() -> expected(field.getGenericType()))));
    }
}
