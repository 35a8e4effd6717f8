package dev.careen.startup;

import dev.careen.util.StartupFailure;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.Http2;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServer;

/**
 * An API server on loopback whose every list is empty. It speaks TLS and HTTP/2, as a real one does, so that a
 * training run loads those classes too.
 */
public record EmptyCluster(WebServer server, Path kubeconfig) implements AutoCloseable {
    /** The key is made for one run and protects nothing, but keytool insists on a password. */
    private static final String PASSWORD = "training";

    /** Its key, certificate and kubeconfig are written into the directory. */
    public static EmptyCluster start(Path directory) throws IOException, InterruptedException {
        keytool(
                directory,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-groupname",
                "secp256r1",
                "-dname",
                "CN=empty",
                "-ext",
                "san=ip:127.0.0.1");
        keytool(directory, "-exportcert", "-rfc", "-file", "ca.crt");
        var ssl = new Ssl();
        ssl.setKeyStore(directory.resolve("key.p12").toUri().toString());
        ssl.setKeyStorePassword(PASSWORD);
        var http2 = new Http2();
        http2.setEnabled(true);
        var tomcat = new TomcatServletWebServerFactory(0);
        tomcat.setAddress(InetAddress.getLoopbackAddress());
        tomcat.setSsl(ssl);
        tomcat.setHttp2(http2);
        WebServer server = tomcat.getWebServer(
                context -> context.addServlet("empty", new EmptyLists()).addMapping("/*"));
        server.start();
        return new EmptyCluster(
                server, Files.writeString(directory.resolve("kubeconfig"), """
                current-context: empty
                contexts: [{name: empty, context: {cluster: empty}}]
                clusters: [{name: empty, cluster: {server: "https://127.0.0.1:%d", certificate-authority: ca.crt}}]
                """.formatted(server.getPort())));
    }

    @Override
    public void close() {
        server.destroy();
    }

    /** Bouncy Castle could do this, but then every start from the cache would verify that library's signed jars. */
    private static void keytool(Path directory, String... arguments) throws IOException, InterruptedException {
        String program =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(program, "-keystore", "key.p12", "-storepass", PASSWORD));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .inheritIO()
                .start();
        if (process.waitFor() != 0) {
            throw new StartupFailure("keytool made no certificate for the training run");
        }
    }

    private static final class EmptyLists extends HttpServlet {
        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
            if (request.getParameter("watch") == null) {
                response.getWriter().print("{\"metadata\": {\"resourceVersion\": \"1\"}, \"items\": []}");
            }
        }
    }
}
