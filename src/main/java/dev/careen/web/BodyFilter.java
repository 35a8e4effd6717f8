package dev.careen.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.filter.OncePerRequestFilter;

/** Reads a request's body up to its limit, before the container can mistake curl's default type for a form. */
final class BodyFilter extends OncePerRequestFilter {
    private static final int MEBIBYTE = 1024 * 1024;
    private static final String BODY = BodyFilter.class.getName();

    private final RequestMatcher api;

    BodyFilter(RequestMatcher api) {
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
            new Problem(413, "TOO_LARGE", "The body is over " + mebibytes + " MiB. Send less at a time.")
                    .send(response);
            return;
        }
        request.setAttribute(BODY, body);
        chain.doFilter(new Buffered(request, body), response);
    }

    private static final class Buffered extends HttpServletRequestWrapper {
        private final ByteArrayInputStream body;
        private final String type;

        Buffered(HttpServletRequest request, byte[] body) {
            super(request);
            this.body = new ByteArrayInputStream(body);
            boolean declaredJson = String.valueOf(request.getContentType()).contains("json");
            this.type = declaredJson ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_YAML_VALUE;
        }

        /** Whatever is not declared as JSON is read as YAML, of which JSON is a part. */
        @Override
        public String getContentType() {
            return type;
        }

        @Override
        public Enumeration<String> getHeaders(String name) {
            return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)
                    ? Collections.enumeration(List.of(type))
                    : super.getHeaders(name);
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
