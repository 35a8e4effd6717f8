package dev.careen.kube.meta;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number, or a percentage of some total, as in a budget's {@code minAvailable}. */
public record IntOrPercent(int number, boolean percent) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,10})(%?)");

    /** Empty unless the text is like {@code 3} or {@code 25%}. */
    public static Optional<IntOrPercent> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() && Long.parseLong(parts.group(1)) <= Integer.MAX_VALUE
                ? Optional.of(new IntOrPercent(
                        Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty()))
                : Optional.empty();
    }

    /** False for a percentage above 100. */
    public boolean isAtMostAll() {
        return !percent || number <= 100;
    }

    /** A percentage rounds up, as the disruption and Deployment controllers round it. */
    public long roundedUp(long total) {
        return percent ? (number * total + 99) / 100 : number;
    }

    /** A percentage rounds down, but allows at least one unless it is 0%. */
    public int asLimit(int total) {
        return percent && number > 0 ? (int) Math.max(1, (long) total * number / 100) : number;
    }

    @Override
    public String toString() {
        return number + (percent ? "%" : "");
    }
}
