package dev.careen.quota.manifest;

import dev.careen.kube.meta.IntOrPercent;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * A value in a document that knows where it is, so that it can say what is wrong with it. An absent one passes every
 * check but {@link #required}.
 *
 * @param object the kind and name of the object that it is part of, once they are known
 */
record Field(Document document, String object, String path, JsonNode value) {
    private static final BigDecimal LARGEST_COUNT = BigDecimal.valueOf(Integer.MAX_VALUE);

    boolean isSet() {
        return !value.isMissingNode();
    }

    Field required() {
        check(isSet(), "is required");
        return this;
    }

    Field at(String name) {
        check(!isSet() || value.isObject(), "must be an object with named fields");
        return new Field(document, object, path.isEmpty() ? name : path + "." + name, value.path(name));
    }

    Map<String, Field> entries() {
        check(!isSet() || value.isObject(), "must be an object with named fields");
        Map<String, Field> entries = new LinkedHashMap<>();
        value.propertyNames().forEach(name -> entries.put(name, at(name)));
        return entries;
    }

    List<Field> items() {
        check(!isSet() || value.isArray(), "must be a list");
        return IntStream.range(0, value.size())
                .mapToObj(i -> new Field(document, object, path + "[" + i + "]", value.path(i)))
                .toList();
    }

    /** Empty if absent. */
    String text() {
        check(!value.isContainer(), "must be text");
        return Json.text(value);
    }

    void oneOf(String... choices) {
        check(text().isEmpty() || List.of(choices).contains(text()), "must be one of " + String.join(", ", choices));
    }

    void flag() {
        check(!isSet() || value.isBoolean(), "must be true or false, without quotes");
    }

    void count() {
        check(!isSet() || isCount(), "must be a whole number from 0 to " + LARGEST_COUNT + ", without quotes");
    }

    void countOrPercentage() {
        boolean percentage = IntOrPercent.parse(text())
                .filter(amount -> amount.percent() && amount.number() < 1_000_000)
                .isPresent();
        check(
                !isSet() || isCount() || percentage,
                "must be a whole number, or a percentage such as 25%; write a number without quotes");
    }

    Quantity quantity() {
        check(!value.isContainer(), "must be a quantity, such as 500m, 2 or 1536Mi");
        try {
            Quantity quantity = Quantity.from(value);
            check(!Quantity.ZERO.exceeds(quantity), "must not be negative");
            return quantity;
        } catch (IllegalArgumentException malformed) {
            throw wrong(String.valueOf(malformed.getMessage()));
        }
    }

    void quantities() {
        entries().values().forEach(Field::quantity);
    }

    void check(boolean holds, String otherwise) {
        if (!holds) {
            throw wrong(otherwise);
        }
    }

    InvalidInput wrong(String complaint) {
        String field = Text.oneLine(path.isEmpty() ? "body" : path, 200);
        String detail = "document %d (%sfrom line %d): %s%s"
                .formatted(
                        document.number(),
                        object.isEmpty() ? "" : object + ", ",
                        document.line(),
                        path.isEmpty() ? "" : field + ": ",
                        complaint);
        return new InvalidInput(field, document.number(), detail);
    }

    private boolean isCount() {
        if (!value.isNumber()) {
            return false;
        }
        BigDecimal number = value.decimalValue();
        return number.signum() >= 0
                && number.compareTo(LARGEST_COUNT) <= 0
                && number.stripTrailingZeros().scale() <= 0;
    }
}
