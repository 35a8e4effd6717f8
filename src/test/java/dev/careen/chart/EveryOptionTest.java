package dev.careen.chart;

import static dev.careen.sandbox.Support.waitFor;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Credential;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** With the options on, the API server takes what the chart renders, and Careen takes its settings. */
class EveryOptionTest {
    private static Installation chart;
    private static RunningCareen careen;

    @BeforeAll
    static void install() throws IOException {
        chart = new Installation(Sandbox.options());
        chart.apply(Files.readString(Path.of("src/test/resources/sandbox/every-option.yaml")));
        Path secret = mountSecret("first");
        for (String file : List.of("tls.crt", "tls.key")) {
            Files.createSymbolicLink(secret.resolve(file), Path.of("..data", file));
        }
        careen = chart.pod().unready().start();
    }

    @AfterAll
    static void stop() {
        if (careen != null) {
            careen.close();
        }
        if (chart != null) {
            chart.close();
        }
    }

    @Test
    void aDeclaredPriorityClassIsCreated() {
        String path = "/apis/scheduling.k8s.io/v1/priorityclasses/highest";
        waitFor("the class", () -> chart.kube.exists(path));

        assertThat(chart.kube.get(path).path("value").asInt()).isEqualTo(1_000_000_000);
    }

    @Test
    void aRotatedCertificateIsServedWithoutARestart() throws IOException {
        Certificate first = served();

        mountSecret("second");

        waitFor("the new certificate", () -> !served().equals(first));
    }

    /** As a kubelet does: a new directory, and then one link swapped. */
    private static Path mountSecret(String version) throws IOException {
        Path secret = chart.sandbox.directory().resolve("tls");
        Path data = Files.createDirectories(secret.resolve(".." + version));
        Credential credential = chart.sandbox.authority().issue("CN=" + version, "localhost");
        Files.writeString(data.resolve("tls.crt"), credential.certificatePem());
        Files.writeString(data.resolve("tls.key"), credential.keyPem());
        Path link = Files.createSymbolicLink(secret.resolve("..data_tmp"), data.getFileName());
        Files.move(link, secret.resolve("..data"), ATOMIC_MOVE);
        return secret;
    }

    private static Certificate served() throws IOException {
        var sockets = chart.sandbox.authority().trusting().getSocketFactory();
        try (SSLSocket socket = (SSLSocket) sockets.createSocket("127.0.0.1", careen.port())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }
}
