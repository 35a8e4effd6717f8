package dev.careen.kube.model.compute;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** An exact Kubernetes quantity. Two are equal when their values are, however they are written. */
public record Quantity(BigDecimal value, Family family) implements Comparable<Quantity> {
    /** The suffixes in which a quantity prints. */
    public enum Family {
        DECIMAL,
        BINARY,
        EXPONENT
    }

    public static final Quantity ZERO = of(0);
    public static final Quantity ONE = of(1);

    private static final Pattern FORM =
            Pattern.compile("([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d+))?");
    private static final String BINARY_SUFFIXES = "KMGTPE";
    /** Thousandfold steps from nano; the blank is the unit. */
    private static final String DECIMAL_SUFFIXES = "num kMGTPE";

    private static final BigDecimal KIBI = BigDecimal.valueOf(1024);
    private static final BigDecimal LARGEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);
    /** Far beyond any real amount; it bounds the work that one value can cause. */
    private static final int MOST_DIGITS = 400;

    public Quantity {
        value = value.setScale(9, RoundingMode.UP).stripTrailingZeros();
    }

    public static Quantity of(long count) {
        return new Quantity(BigDecimal.valueOf(count), Family.DECIMAL);
    }

    public static Quantity parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (text.length() > 2 * MOST_DIGITS || !parts.matches()) {
            throw new IllegalArgumentException(
                    "\"" + Text.oneLine(text, 40) + "\" is not a quantity; write it like 500m, 2 or 1536Mi");
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        if (parts.group(2) != null) {
            BigDecimal scaled = number.multiply(KIBI.pow(BINARY_SUFFIXES.indexOf(parts.group(2)) + 1));
            return new Quantity(scaled.min(LARGEST_LONG).max(LARGEST_LONG.negate()), Family.BINARY);
        }
        if (parts.group(4) != null) {
            BigInteger limit = BigInteger.valueOf(MOST_DIGITS);
            int exponent = new BigInteger(parts.group(4))
                    .min(limit)
                    .max(limit.negate())
                    .intValue();
            return new Quantity(number.scaleByPowerOfTen(exponent), Family.EXPONENT);
        }
        int step = DECIMAL_SUFFIXES.indexOf(requireNonNullElse(parts.group(3), " "));
        return new Quantity(number.scaleByPowerOfTen(3 * step - 9), Family.DECIMAL);
    }

    public static Quantity from(JsonNode json) {
        return parse(Json.text(json).strip());
    }

    /** The API server stores numbers of any length, and one of them must not stop Careen from reading the whole kind. */
    static Quantity stored(JsonNode json) {
        return Json.text(json).length() > 2 * MOST_DIGITS ? parse("1e" + MOST_DIGITS) : from(json);
    }

    public Quantity plus(Quantity other) {
        return new Quantity(value.add(other.value), isZero() ? other.family : family);
    }

    public Quantity minus(Quantity other) {
        return plus(other.times(-1));
    }

    public Quantity times(long factor) {
        return new Quantity(value.multiply(BigDecimal.valueOf(factor)), family);
    }

    public Quantity max(Quantity other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public Quantity min(Quantity other) {
        return compareTo(other) <= 0 ? this : other;
    }

    public Quantity roundedUp() {
        return new Quantity(value.setScale(0, RoundingMode.UP), family);
    }

    public boolean exceeds(Quantity other) {
        return compareTo(other) > 0;
    }

    public boolean isZero() {
        return value.signum() == 0;
    }

    @Override
    public int compareTo(Quantity other) {
        return value.compareTo(other.value);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Quantity quantity && compareTo(quantity) == 0;
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    /** The canonical form: a whole number with the largest suffix that keeps it exact. */
    @Override
    @JsonValue
    public String toString() {
        if (isZero()) {
            return "0";
        }
        if (family == Family.BINARY && value.scale() <= 0 && value.abs().compareTo(KIBI) >= 0) {
            BigInteger whole = value.toBigInteger();
            int step = Math.min(whole.getLowestSetBit() / 10, BINARY_SUFFIXES.length());
            return whole.shiftRight(10 * step) + (step == 0 ? "" : BINARY_SUFFIXES.charAt(step - 1) + "i");
        }
        int exponent = 3 * Math.floorDiv(-value.scale(), 3);
        if (family == Family.EXPONENT) {
            return mantissa(exponent) + (exponent == 0 ? "" : "e" + exponent);
        }
        int step = Math.min(exponent / 3 + 3, DECIMAL_SUFFIXES.length() - 1);
        return (mantissa(3 * step - 9) + DECIMAL_SUFFIXES.charAt(step)).strip();
    }

    private String mantissa(int exponent) {
        return value.scaleByPowerOfTen(-exponent).toBigIntegerExact().toString();
    }
}
