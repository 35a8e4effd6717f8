package dev.careen.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.careen.util.InvalidInput;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** For routes that also answer in plain text, to a caller who prefers it. */
public final class PlainText {
    public static final MediaType TYPE = new MediaType(MediaType.TEXT_PLAIN, UTF_8);

    private PlainText() {}

    public static boolean isPreferredBy(HttpServletRequest request) {
        String accept = requireNonNullElse(request.getHeader(HttpHeaders.ACCEPT), "");
        return InvalidInput.parse("Accept", accept, MediaType::parseMediaTypes).stream()
                .reduce((best, next) -> next.getQualityValue() > best.getQualityValue() ? next : best)
                .filter(MediaType.TEXT_PLAIN::equalsTypeAndSubtype)
                .isPresent();
    }
}
