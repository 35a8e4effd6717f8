package dev.careen.web.problem;

import dev.careen.kube.client.ApiFailure;
import dev.careen.util.InvalidInput;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponse;
import org.springframework.web.ErrorResponseException;

/** Refusals as Spring's {@link ProblemDetail}, each with a stable {@code code}. The detail names the cause and what to do. */
public final class Problems {
    private static final String CODE = "code";

    private Problems() {}

    public static ErrorResponseException of(int status, String code, String detail) {
        var problem = new ErrorResponseException(HttpStatus.valueOf(status));
        problem.setDetail(detail);
        problem.getBody().setProperty(CODE, code);
        if (status == 401) {
            problem.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        } else if (status == 429 || status == 503) {
            problem.getHeaders().set(HttpHeaders.RETRY_AFTER, "2");
        }
        return problem;
    }

    /** What the caller is told when the API server refused or did not answer. */
    public static ErrorResponseException of(ApiFailure failure) {
        String detail = String.valueOf(failure.getMessage());
        return switch (failure.status()) {
            case 400, 422 -> of(400, "REJECTED_BY_CLUSTER", detail);
            case 401 -> unauthenticated("The API server does not accept the credentials");
            case 403 -> of(403, "FORBIDDEN", detail);
            case 404 -> notFound(detail);
            case 409 -> conflict("CONFLICT", detail);
            case 413 -> of(413, "TOO_LARGE", detail);
            default -> unavailable("CLUSTER_UNAVAILABLE", detail + ". Try again shortly.");
        };
    }

    static ErrorResponseException of(InvalidInput input) {
        ErrorResponseException problem = of(400, "INVALID_REQUEST", String.valueOf(input.getMessage()));
        problem.getBody().setProperty("field", input.field());
        if (input.document() > 0) {
            problem.getBody().setProperty("document", input.document());
        }
        return problem;
    }

    static ErrorResponseException notFound(String detail) {
        return of(404, "NOT_FOUND", detail);
    }

    public static ErrorResponseException conflict(String code, String detail) {
        return of(409, code, detail);
    }

    public static ErrorResponseException unavailable(String code, String detail) {
        return of(503, code, detail);
    }

    public static ErrorResponseException unauthenticated(String cause) {
        return of(
                401,
                "UNAUTHENTICATED",
                cause + ". Send a Kubernetes bearer token, such as `kubectl create token NAME` prints.");
    }

    public static ErrorResponseException busy(String detail) {
        return of(429, "TOO_MANY_REQUESTS", detail);
    }

    /** Empty for one of Spring's own. */
    public static String codeOf(ErrorResponse problem) {
        Map<String, Object> members = problem.getBody().getProperties();
        return members == null ? "" : String.valueOf(members.getOrDefault(CODE, ""));
    }
}
