package dev.careen.priority;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.reconcile.Timing;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Creates the declared classes that are missing, and never changes one that exists. One instance is one run. */
final class Bootstrap {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Resource CLASSES = PriorityClass.KIND.resource();

    enum Outcome {
        CREATED,
        EXISTS,
        DIFFERENT,
        FAILED
    }

    /** What became of one class. */
    @Schema(name = "BootstrapResult")
    record Result(
            String name,
            Outcome outcome,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String message) {}

    /** {@code hidden} means that RBAC forbids reading the class, so nobody knows that it is missing. */
    record Attempt(DeclaredClass declared, Result result, boolean worthRetrying, boolean hidden) {}

    private final KubeApi api;
    private final Timing timing;
    private final Instant deadline;
    private final Supplier<Optional<PriorityClass>> currentDefault;
    private final Map<String, Attempt> attempts = new LinkedHashMap<>();

    Bootstrap(
            KubeApi api,
            List<DeclaredClass> declared,
            Supplier<Optional<PriorityClass>> currentDefault,
            Timing timing) {
        this.api = api.within(Duration.ofSeconds(5));
        this.timing = timing;
        this.deadline = timing.now().plus(PATIENCE);
        this.currentDefault = currentDefault;
        declared.forEach(each -> attempts.put(each.name(), failed(each, "not tried in time", true)));
    }

    /** Tries every open class once a second, until those that {@code awaited} picks are settled or the time is up. */
    List<Attempt> runUntilSettled(Predicate<DeclaredClass> awaited) {
        do {
            attempts.replaceAll((name, last) ->
                    last.worthRetrying() && timing.now().isBefore(deadline) ? attempt(last.declared()) : last);
        } while (attempts.values().stream().anyMatch(each -> each.worthRetrying() && awaited.test(each.declared()))
                && timing.now().plus(INTERVAL).isBefore(deadline)
                && timing.pause(INTERVAL));
        return List.copyOf(attempts.values());
    }

    private Attempt attempt(DeclaredClass declared) {
        try {
            return read(declared).orElseGet(() -> create(declared));
        } catch (ApiFailure unread) {
            var result = new Result(declared.name(), Outcome.FAILED, String.valueOf(unread.getMessage()));
            return new Attempt(declared, result, !unread.isForbidden(), unread.isForbidden());
        }
    }

    private Optional<Attempt> read(DeclaredClass declared) {
        return api.find(CLASSES.named(declared.name()))
                .map(PriorityClass.KIND::decode)
                .map(actual -> {
                    String difference = declared.isSystem() ? "" : declared.differenceFrom(actual);
                    return settled(declared, difference.isEmpty() ? Outcome.EXISTS : Outcome.DIFFERENT, difference);
                });
    }

    private Attempt create(DeclaredClass declared) {
        try {
            api.create(CLASSES.all(), declared.toJson());
            return settled(declared, Outcome.CREATED, "");
        } catch (ApiFailure failure) {
            if (failure.isConflict()) {
                return settled(declared, Outcome.EXISTS, "");
            }
            Optional<PriorityClass> rival =
                    currentDefault.get().filter(any -> declared.globalDefault() && failure.isForbidden());
            String message = rival.map(
                            other -> declared.name() + " cannot be the global default while " + other.name() + " is")
                    .orElse(String.valueOf(failure.getMessage()));
            return failed(declared, message, failure.status() == 503);
        }
    }

    private static Attempt settled(DeclaredClass declared, Outcome outcome, String message) {
        return new Attempt(declared, new Result(declared.name(), outcome, message), false, false);
    }

    private static Attempt failed(DeclaredClass declared, String message, boolean worthRetrying) {
        return new Attempt(declared, new Result(declared.name(), Outcome.FAILED, message), worthRetrying, false);
    }
}
