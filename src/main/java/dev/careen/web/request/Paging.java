package dev.careen.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import dev.careen.util.InvalidInput;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code limit} and {@code continue} of a list route. A controller gets it by declaring a parameter of this type. */
public record Paging(int limit, String after) {
    public static final int DEFAULT_LIMIT = 500;
    public static final int MOST = 5000;
    private static final String PREFIX = "after:";

    public static Paging of(@Nullable String limit, @Nullable String token) {
        int size = limit == null ? DEFAULT_LIMIT : limit.matches("\\d{1,4}") ? Integer.parseInt(limit) : 0;
        InvalidInput.check(size >= 1 && size <= MOST, "limit", "must be a whole number from 1 to " + MOST);
        return new Paging(size, token == null || token.isEmpty() ? "" : decode(token));
    }

    /** Sorts by a key that is unique, and turns only the objects of this page into items. */
    public <S, T> Page<T> page(Stream<S> all, Function<S, String> key, Function<S, T> item) {
        List<S> rest = all.filter(each -> key.apply(each).compareTo(after) > 0)
                .sorted(comparing(key))
                .limit(limit + 1L)
                .toList();
        String next = rest.size() > limit ? encode(key.apply(rest.get(limit - 1))) : null;
        return new Page<>(rest.stream().limit(limit).map(item).toList(), next);
    }

    private static String encode(String key) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((PREFIX + key).getBytes(UTF_8));
    }

    private static String decode(String token) {
        boolean base64 = token.matches("[\\w-]+") && token.length() % 4 != 1;
        String text = base64 ? new String(Base64.getUrlDecoder().decode(token), UTF_8) : "";
        InvalidInput.check(text.startsWith(PREFIX), "continue", "is not a token from an earlier page");
        return text.substring(PREFIX.length());
    }
}
