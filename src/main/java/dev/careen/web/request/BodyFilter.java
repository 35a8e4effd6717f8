package dev.careen.web.request;

import dev.careen.web.problem.ProblemHandler;
import dev.careen.web.problem.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.springframework.http.MediaType;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.filter.OncePerRequestFilter;

/** Reads a request's body up to its limit, before the container can mistake curl's default type for a form. */
public final class BodyFilter extends OncePerRequestFilter {
    private static final int MEBIBYTE = 1024 * 1024;
    private static final String BODY = BodyFilter.class.getName();

    private final RequestMatcher api;

    public BodyFilter(RequestMatcher api) {
        this.api = api;
    }

    static byte[] bodyOf(HttpServletRequest request) {
        return request.getAttribute(BODY) instanceof byte[] body ? body : new byte[0];
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return !api.matches(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        int mebibytes = request.getRequestURI().endsWith("/quota-check") ? 8 : 1;
        int limit = mebibytes * MEBIBYTE;
        byte[] body = request.getInputStream().readNBytes(limit + 1);
        if (body.length > limit) {
            ProblemHandler.send(
                    Problems.of(413, "TOO_LARGE", "The body is over " + mebibytes + " MiB. Send less at a time."),
                    response);
            return;
        }
        request.setAttribute(BODY, body);
        chain.doFilter(new Buffered(request, body), response);
    }

    private static final class Buffered extends HttpServletRequestWrapper {
        private final ByteArrayInputStream body;

        Buffered(HttpServletRequest request, byte[] body) {
            super(request);
            this.body = new ByteArrayInputStream(body);
        }

        /** Spring would rebuild the body of a form from its parameters. */
        @Override
        public String getContentType() {
            String type = super.getContentType();
            return type == null || type.contains("form-urlencoded") ? MediaType.APPLICATION_YAML_VALUE : type;
        }

        @Override
        public ServletInputStream getInputStream() {
            return new ServletInputStream() {
                @Override
                public int read() {
                    return body.read();
                }

                @Override
                public int read(byte[] target, int offset, int length) {
                    return body.read(target, offset, length);
                }

                @Override
                public boolean isFinished() {
                    return body.available() == 0;
                }

                @Override
                public boolean isReady() {
                    return true;
                }

                @Override
                public void setReadListener(ReadListener listener) {
                    throw new IllegalStateException("the body has been read already");
                }
            };
        }
    }
}
