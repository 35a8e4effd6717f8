package dev.careen.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.careen.kube.meta.Names;
import dev.careen.util.InvalidInput;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Refuses what a route would otherwise ignore: {@code ?dry_run=true} must not be taken for the real thing. */
public final class StrictRequests implements HandlerInterceptor {
    private static final Set<String> MAY_BE_EMPTY = Set.of("continue", "labelSelector");

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route && request.getDispatcherType() == DispatcherType.REQUEST) {
            checkPath(request);
            checkQuery(request, route);
            checkBody(request, route);
        }
        return true;
    }

    private static void checkPath(HttpServletRequest request) {
        if (request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> variables) {
            variables.forEach((name, value) -> InvalidInput.check(
                    Names.isSubdomain(value.toString()),
                    name.toString(),
                    "is not a Kubernetes name: use a-z, 0-9, - and ."));
        }
    }

    private static void checkQuery(HttpServletRequest request, HandlerMethod route) {
        List<String> known = Arrays.stream(route.getMethodParameters())
                .flatMap(StrictRequests::names)
                .toList();
        request.getParameterMap().forEach((name, values) -> {
            InvalidInput.check(
                    known.contains(name),
                    name,
                    "is not a parameter of this route, which takes "
                            + (known.isEmpty() ? "none" : String.join(", ", known)));
            InvalidInput.check(values.length == 1, name, "is given more than once");
            InvalidInput.check(!values[0].isBlank() || MAY_BE_EMPTY.contains(name), name, "needs a value");
        });
    }

    private static Stream<String> names(MethodParameter parameter) {
        if (parameter.getParameterType() == Paging.class) {
            return Stream.of("limit", "continue");
        }
        RequestParam declared = parameter.getParameterAnnotation(RequestParam.class);
        if (declared == null) {
            return Stream.empty();
        }
        return Stream.of(declared.name().isEmpty() ? parameter.getParameter().getName() : declared.name());
    }

    private static void checkBody(HttpServletRequest request, HandlerMethod route) {
        if (Arrays.stream(route.getMethodParameters())
                .noneMatch(each -> each.hasParameterAnnotation(RequestBody.class))) {
            String body = new String(BodyFilter.bodyOf(request), UTF_8);
            InvalidInput.check(body.matches("\\s*+(\\{\\s*+}\\s*+)?"), "body", "this route takes none");
        }
    }
}
