package dev.careen.web.problem;

import dev.careen.kube.client.ApiFailure;
import dev.careen.util.Json;
import dev.careen.util.Text;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** A refusal that the caller reads as {@code application/problem+json}. The detail names the cause and what to do. */
public final class Problem extends RuntimeException {
    private final int status;
    private final String code;
    private final transient Map<String, Object> extras;

    public Problem(int status, String code, String detail) {
        this(status, code, detail, Map.of());
    }

    private Problem(int status, String code, String detail, Map<String, Object> extras) {
        super(detail, null, false, false);
        this.status = status;
        this.code = code;
        this.extras = extras;
    }

    public static Problem invalid(String field, String complaint) {
        String name = Text.oneLine(field, 200);
        return new Problem(400, "INVALID_REQUEST", name + ": " + complaint).with("field", name);
    }

    public static void check(boolean holds, String field, String otherwise) {
        if (!holds) {
            throw invalid(field, otherwise);
        }
    }

    /** Runs a parser that throws {@link IllegalArgumentException}, and blames the field. */
    public static <T> T parse(String field, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException malformed) {
            throw invalid(field, String.valueOf(malformed.getMessage()));
        }
    }

    public static Problem notFound(String detail) {
        return new Problem(404, "NOT_FOUND", detail);
    }

    public static Problem conflict(String code, String detail) {
        return new Problem(409, code, detail);
    }

    public static Problem unavailable(String code, String detail) {
        return new Problem(503, code, detail);
    }

    public static Problem unauthenticated(String cause) {
        return new Problem(
                401,
                "UNAUTHENTICATED",
                cause + ". Send a Kubernetes bearer token, such as `kubectl create token NAME` prints.");
    }

    public static Problem busy(String detail) {
        return new Problem(429, "TOO_MANY_REQUESTS", detail);
    }

    /** What the caller is told when the API server refused or did not answer. */
    public static Problem of(ApiFailure failure) {
        String detail = String.valueOf(failure.getMessage());
        return switch (failure.status()) {
            case 400, 422 -> new Problem(400, "REJECTED_BY_CLUSTER", detail);
            case 401 -> unauthenticated("The API server does not accept the credentials");
            case 403 -> new Problem(403, "FORBIDDEN", detail);
            case 404 -> notFound(detail);
            case 409 -> conflict("CONFLICT", detail);
            case 413 -> new Problem(413, "TOO_LARGE", detail);
            default -> unavailable("CLUSTER_UNAVAILABLE", detail + ". Try again shortly.");
        };
    }

    /** Adds a member to the problem's JSON. */
    public Problem with(String member, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(extras);
        more.put(member, value);
        return new Problem(status, code, detail(), more);
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }

    public void send(HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("title", HttpStatus.valueOf(status).getReasonPhrase());
        body.put("status", status);
        body.put("code", code);
        body.put("detail", detail());
        body.putAll(extras);
        response.resetBuffer();
        response.setStatus(status);
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        if (status == 401) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        } else if (status == 429 || status == 503) {
            response.setHeader(HttpHeaders.RETRY_AFTER, "2");
        }
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(body));
    }
}
