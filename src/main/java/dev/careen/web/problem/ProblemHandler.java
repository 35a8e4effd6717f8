package dev.careen.web.problem;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.util.InvalidInput;
import dev.careen.util.NotFound;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.http.converter.json.ProblemDetailJacksonMixin;
import org.springframework.web.ErrorResponse;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.util.DisconnectedClientHelper;
import tools.jackson.databind.json.JsonMapper;

/** Turns whatever went wrong, in a controller or in the container, into a problem response. */
@Hidden
@RestController
@RestControllerAdvice
public class ProblemHandler implements ErrorController {
    private static final JsonMapper WRITER = JsonMapper.builder()
            .addMixIn(ProblemDetail.class, ProblemDetailJacksonMixin.class)
            .build();
    private static final Logger LOG = LoggerFactory.getLogger(ProblemHandler.class);

    @ExceptionHandler
    void handle(Exception failure, HttpServletResponse response) throws IOException {
        boolean callerLeft =
                failure instanceof IOException && DisconnectedClientHelper.isClientDisconnectedException(failure);
        if (failure instanceof ErrorResponse known) {
            copyHeaders(known, response);
        }
        if (!callerLeft) {
            send(failure, response);
        }
    }

    @RequestMapping("/error")
    void containerError(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int status = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code ? code : 404;
        send(byStatus(status, "The request could not be handled."), response);
    }

    /** Written directly, because filters refuse requests too, and whatever the caller accepts the answer is JSON. */
    public static void send(Exception failure, HttpServletResponse response) throws IOException {
        ErrorResponseException problem = translate(failure);
        if (!response.isCommitted()) {
            response.resetBuffer();
            response.setStatus(problem.getStatusCode().value());
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            copyHeaders(problem, response);
            response.getOutputStream().write(WRITER.writeValueAsBytes(problem.getBody()));
        }
    }

    private static void copyHeaders(ErrorResponse problem, HttpServletResponse response) {
        problem.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
    }

    private static ErrorResponseException translate(Exception failure) {
        if (failure instanceof ErrorResponseException problem
                && !Problems.codeOf(problem).isEmpty()) {
            return problem;
        }
        if (failure instanceof InvalidInput input) {
            return Problems.of(input);
        }
        if (failure instanceof NotFound) {
            return Problems.notFound(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof ApiFailure refusal) {
            return Problems.of(refusal);
        }
        if (failure instanceof ViewUnavailable view) {
            return Problems.unavailable("NOT_SYNCED", String.valueOf(view.getMessage()));
        }
        if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            return invalid(mismatch.getName(), "must be " + InvalidInput.describe(mismatch.getRequiredType()));
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return invalid("body", "is required, as JSON or YAML");
        }
        if (failure instanceof InvalidParameterException) {
            return invalid("query", "is not valid percent-encoding");
        }
        if (failure instanceof ErrorResponse known) {
            return byStatus(
                    known.getStatusCode().value(),
                    requireNonNullElse(known.getBody().getDetail(), "Refused."));
        }
        LOG.error("A request failed unexpectedly", failure);
        return Problems.of(500, "INTERNAL", "Careen failed unexpectedly. Its log has the cause.");
    }

    private static ErrorResponseException byStatus(int status, String detail) {
        return switch (status) {
            case 400 -> invalid("request", detail);
            case 404 -> Problems.notFound("There is no such route. /swagger-ui.html lists them all.");
            default -> Problems.of(status, HttpStatus.valueOf(status).name(), detail);
        };
    }

    private static ErrorResponseException invalid(String field, String fault) {
        return Problems.of(new InvalidInput(field, fault));
    }
}
