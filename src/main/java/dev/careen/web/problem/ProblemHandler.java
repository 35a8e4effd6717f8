package dev.careen.web.problem;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.web.request.RequestBodies;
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
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.util.DisconnectedClientHelper;

/** Turns whatever went wrong, in a controller or in the container, into a problem response. */
@Hidden
@RestController
@RestControllerAdvice
public class ProblemHandler implements ErrorController {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemHandler.class);

    @ExceptionHandler
    void handle(Exception failure, HttpServletResponse response) throws IOException {
        boolean callerLeft =
                failure instanceof IOException && DisconnectedClientHelper.isClientDisconnectedException(failure);
        if (failure instanceof ErrorResponse known) {
            known.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        }
        if (!callerLeft) {
            translate(failure).send(response);
        }
    }

    @RequestMapping("/error")
    void containerError(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int status = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code ? code : 404;
        byStatus(status, "The request could not be handled.").send(response);
    }

    public static Problem translate(Exception failure) {
        if (failure instanceof Problem problem) {
            return problem;
        }
        if (failure instanceof ApiFailure refusal) {
            return Problem.of(refusal);
        }
        if (failure instanceof ViewUnavailable view) {
            return Problem.unavailable("NOT_SYNCED", String.valueOf(view.getMessage()));
        }
        if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            return Problem.invalid(mismatch.getName(), "must be " + RequestBodies.describe(mismatch.getRequiredType()));
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return Problem.invalid("body", "is required, as JSON or YAML");
        }
        if (failure instanceof InvalidParameterException) {
            return Problem.invalid("query", "is not valid percent-encoding");
        }
        if (failure instanceof ErrorResponse known) {
            return byStatus(
                    known.getStatusCode().value(),
                    requireNonNullElse(known.getBody().getDetail(), "Refused."));
        }
        LOG.error("A request failed unexpectedly", failure);
        return new Problem(500, "INTERNAL", "Careen failed unexpectedly. Its log has the cause.");
    }

    private static Problem byStatus(int status, String detail) {
        return switch (status) {
            case 400 -> Problem.invalid("request", detail);
            case 404 -> Problem.notFound("There is no such route. /swagger-ui.html lists them all.");
            default -> new Problem(status, HttpStatus.valueOf(status).name(), detail);
        };
    }
}
