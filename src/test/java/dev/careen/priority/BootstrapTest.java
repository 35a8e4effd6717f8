package dev.careen.priority;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.MockApi;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.Connection;
import dev.careen.reconcile.FakeTiming;
import dev.careen.util.StartupFailure;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootstrapTest {
    @RegisterExtension
    final MockApi server = new MockApi();

    @TempDir
    Path directory;

    @ParameterizedTest(name = "read {0}, create {1}: {2} after {3} attempts")
    @CsvSource({
        "200,500,EXISTS,1",
        "404,201,CREATED,1",
        "404,409,EXISTS,1",
        "404,503,FAILED,30",
        "500,201,FAILED,30",
        "404,500,FAILED,1",
        "404,403,FAILED,1",
        "403,201,FAILED,1"
    })
    void triesEverySecondWhileThereIsHope(int read, int create, Bootstrap.Outcome outcome, int attempts) {
        server.stubFor(get(anyUrl()).willReturn(status(read).withBody("{}")));
        server.stubFor(post(anyUrl()).willReturn(status(create).withBody("{}")));
        var pace = new FakeTiming();

        var results = new Bootstrap(server.api(directory), DeclaredClass.SYSTEM.subList(0, 1), Optional::empty, pace)
                .runUntilSettled(any -> true);

        assertThat(results)
                .singleElement()
                .satisfies(attempt -> assertThat(attempt.result().outcome()).isEqualTo(outcome));
        assertThat(pace.elapsed().toSeconds()).isEqualTo(attempts - 1);
        server.verify(attempts, getRequestedFor(anyUrl()));
    }

    @Test
    void aSystemClassThatCannotBeCreatedStopsTheStart() {
        server.stubFor(get(anyUrl()).willReturn(status(404)));
        server.stubFor(post(anyUrl()).willReturn(status(403).withBody("{\"message\": \"not you\"}")));
        Connection connection = server.connect(directory, "{token: t}");
        var view = new ClusterView(connection.asService(), MockApi.settings(""), new SimpleMeterRegistry());

        assertThatThrownBy(() -> new PriorityClasses(connection, view, new PrioritySettings(List.of())).run(null))
                .isInstanceOf(StartupFailure.class)
                .hasMessageContainingAll("system-node-critical", "not you");
    }
}
