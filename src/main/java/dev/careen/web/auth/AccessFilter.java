package dev.careen.web.auth;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.ApiFailure;
import dev.careen.web.problem.ProblemHandler;
import dev.careen.web.problem.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.filter.OncePerRequestFilter;

/** Finds out who calls the API, and guards the Actuator's closed endpoints. */
public final class AccessFilter extends OncePerRequestFilter {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +([\\x21-\\x7e]+) *");

    private final AccessReviews reviews;
    private final boolean open;
    private final RequestMatcher api;
    private final RequestMatcher closedEndpoints;

    public AccessFilter(AccessReviews reviews, boolean open, RequestMatcher api, RequestMatcher closedEndpoints) {
        this.reviews = reviews;
        this.open = open;
        this.api = api;
        this.closedEndpoints = closedEndpoints;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            if (open) {
                Loopback.requireLocal(request);
            }
            if (api.matches(request)) {
                Caller caller = open ? reviews.service() : reviews.callerWith(token(request));
                request.setAttribute(Caller.class.getName(), caller);
                admit(caller.name());
            } else if (closedEndpoints.matches(request)) {
                if (!open) {
                    reviews.requireUrl(token(request), request.getServletPath());
                }
                admit("observer");
            }
        } catch (ErrorResponseException | ApiFailure refused) {
            ProblemHandler.send(refused, response);
            return;
        }
        chain.doFilter(request, response);
    }

    private static void admit(String name) {
        SecurityContextHolder.getContext()
                .setAuthentication(new PreAuthenticatedAuthenticationToken(name, "", List.of()));
    }

    private static String token(HttpServletRequest request) {
        Matcher bearer = BEARER.matcher(requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
        if (!bearer.matches()) {
            throw Problems.unauthenticated("The request has no bearer token");
        }
        return bearer.group(1);
    }
}
