package dev.careen.priority;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.snapshot.Table;
import dev.careen.priority.Bootstrap.Attempt;
import dev.careen.priority.Bootstrap.Outcome;
import dev.careen.priority.Bootstrap.Result;
import dev.careen.reconcile.Timing;
import dev.careen.util.StartupFailure;
import dev.careen.util.Threads;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/** Bootstraps the priority classes at start, before the service is ready, and again on request. */
@Component
final class PriorityClasses implements ApplicationRunner {
    private static final Logger LOG = LoggerFactory.getLogger(PriorityClasses.class);

    private final Connection connection;
    private final ClusterView view;
    private final List<DeclaredClass> declared;

    PriorityClasses(Connection connection, ClusterView view, PrioritySettings settings) {
        this.connection = connection;
        this.view = view;
        this.declared = settings.declared();
        view.require(PriorityClass.KIND);
    }

    @Override
    public void run(ApplicationArguments arguments) {
        Bootstrap bootstrap = bootstrapWith(connection.asService());
        for (Attempt attempt : bootstrap.runUntilSettled(DeclaredClass::isSystem)) {
            if (attempt.declared().isSystem() && attempt.result().outcome() == Outcome.FAILED && !attempt.hidden()) {
                throw new StartupFailure("the priority class %s cannot be had from %s: %s"
                        .formatted(
                                attempt.declared().name(),
                                connection.server(),
                                attempt.result().message()));
            }
        }
        // A declared class that needs more attempts must not hold up readiness.
        Threads.start(
                "priority",
                () -> bootstrap.runUntilSettled(any -> true).stream()
                        .map(Attempt::result)
                        .filter(result -> !result.message().isEmpty())
                        .forEach(result -> LOG.warn(
                                "Priority class {}: {}: {}", result.name(), result.outcome(), result.message())));
    }

    List<Result> bootstrap(KubeApi api) {
        return bootstrapWith(api).runUntilSettled(any -> true).stream()
                .map(Attempt::result)
                .sorted(comparing(Result::name))
                .toList();
    }

    Stream<PriorityClassInfo> describe() {
        Table<PriorityClass> actual = view.current().known(PriorityClass.KIND);
        Set<String> names = declared.stream().map(DeclaredClass::name).collect(toSet());
        return Stream.concat(
                declared.stream()
                        .map(each -> actual.find(each.name())
                                .map(found -> PriorityClassInfo.of(found, each))
                                .orElseGet(() -> PriorityClassInfo.missing(each))),
                actual.all().stream()
                        .filter(each -> !names.contains(each.name()))
                        .map(each -> PriorityClassInfo.of(each, null)));
    }

    private Bootstrap bootstrapWith(KubeApi api) {
        return new Bootstrap(
                api,
                declared,
                () -> PriorityClass.defaultOf(
                        view.snapshot().of(PriorityClass.KIND).all()),
                Timing.REAL);
    }
}
