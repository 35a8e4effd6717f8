package dev.careen.kube.client;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.github.tomakehurst.wiremock.http.Fault;
import dev.careen.MockApi;
import dev.careen.kube.meta.Resource;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class AuditLogTest {
    @RegisterExtension
    final MockApi server = new MockApi();

    @ParameterizedTest
    @CsvSource({"201,false,web\"", "0,false,outcome=unknown", "504,false,outcome=unknown", "403,false,", "0,true,"})
    void recordsEveryWriteThatMayHaveHappened(int code, boolean dryRun, String ending, @TempDir Path directory) {
        server.stubFor(post(anyUrl())
                .willReturn(
                        code == 0
                                ? aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK)
                                : status(code).withBody("{}")));
        var audit = (Logger) LoggerFactory.getLogger("careen.audit");
        var lines = new ListAppender<ILoggingEvent>();
        lines.start();
        audit.addAppender(lines);
        try {
            KubeApi api = server.api(directory).dryRun(dryRun);
            var unused = catchThrowable(
                    () -> api.create(Resource.PODS.in("audited").named("web").sub("eviction"), Map.of()));
        } finally {
            audit.detachAppender(lines);
        }

        assertThat(lines.list.stream()
                        .map(ILoggingEvent::getFormattedMessage)
                        .filter(line -> line.contains("pods/eviction audited/web")))
                .hasSize(ending == null ? 0 : 1)
                .allMatch(line -> line.endsWith(ending));
    }
}
