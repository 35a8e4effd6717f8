package dev.careen.kube.client.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.careen.util.Json;
import dev.careen.util.StartupFailure;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import io.kubernetes.client.util.credentials.ClientCertificateAuthentication;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.Credentials;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import tools.jackson.databind.JsonNode;

/** A way to the API server under one identity: TLS, and the headers that say who calls. */
public record AuthenticatedClient(HttpUrl server, OkHttpClient http, Headers headers) {
    /** How soon a silently dead HTTP/2 connection is noticed. */
    private static final Duration PING = Duration.ofSeconds(5);

    /** Trusts the cluster and proves nothing: no certificate, token or impersonation. */
    public static AuthenticatedClient anonymous(KubeconfigContext context) {
        return open(context, false);
    }

    /** Reads the credentials anew, which runs the exec plugin if there is one. */
    public static AuthenticatedClient authenticated(KubeconfigContext context) {
        return open(context, true);
    }

    public AuthenticatedClient withToken(String token) {
        return new AuthenticatedClient(server, http, Headers.of("Authorization", "Bearer " + token));
    }

    private static AuthenticatedClient open(KubeconfigContext context, boolean withUser) {
        try {
            ClientBuilder builder =
                    ClientBuilder.kubeconfig(context.forClient(false)).setAuthentication(null);
            Headers.Builder headers = new Headers.Builder();
            if (withUser) {
                authenticate(context, builder, headers);
                impersonate(context.user(), headers);
            }
            ApiClient client = builder.setPingInterval(PING).build();
            OkHttpClient.Builder http = client.getHttpClient().newBuilder().followRedirects(false);
            if (context.cluster().hasNonNull("proxy-url")) {
                http.proxy(proxy(URI.create(Json.text(context.cluster(), "proxy-url"))));
            }
            return new AuthenticatedClient(HttpUrl.get(client.getBasePath()), http.build(), headers.build());
        } catch (StartupFailure failure) {
            throw failure;
        } catch (IOException | RuntimeException unusable) {
            throw new StartupFailure("kubeconfig " + context.file() + " cannot be used: " + unusable);
        }
    }

    private static void authenticate(KubeconfigContext context, ClientBuilder builder, Headers.Builder headers)
            throws IOException {
        KubeConfig config = context.forClient(true);
        Map<String, String> issued = requireNonNullElse(config.getCredentials(), Map.of());
        for (String source : List.of("exec", "tokenFile", "auth-provider")) {
            if (issued.isEmpty() && context.user().hasNonNull(source)) {
                JsonNode value = context.user().path(source);
                throw new StartupFailure("kubeconfig " + context.file() + " gets no credentials from its " + source
                        + " " + Json.text(value, "command", Json.text(value)));
            }
        }
        byte[] certificate =
                config.getDataOrFileRelative(config.getClientCertificateData(), config.getClientCertificateFile());
        byte[] key = config.getDataOrFileRelative(config.getClientKeyData(), config.getClientKeyFile());
        if (issued.containsKey(KubeConfig.CRED_CLIENT_KEY_DATA_KEY)) {
            certificate = issued.getOrDefault(KubeConfig.CRED_CLIENT_CERTIFICATE_DATA_KEY, "")
                    .getBytes(UTF_8);
            key = issued.get(KubeConfig.CRED_CLIENT_KEY_DATA_KEY).getBytes(UTF_8);
        }
        if (certificate != null && key != null) {
            builder.setAuthentication(new ClientCertificateAuthentication(certificate, key));
        }
        String token = issued.get(KubeConfig.CRED_TOKEN_KEY);
        if (token != null && !token.isBlank()) {
            headers.add("Authorization", "Bearer " + token.strip());
        } else if (config.getUsername() != null && config.getPassword() != null) {
            headers.add("Authorization", Credentials.basic(config.getUsername(), config.getPassword()));
        }
    }

    private static void impersonate(JsonNode user, Headers.Builder headers) {
        Map.of("as", "Impersonate-User", "as-uid", "Impersonate-Uid").forEach((field, header) -> {
            if (!Json.text(user, field).isEmpty()) {
                headers.add(header, Json.text(user, field));
            }
        });
        Json.strings(user.path("as-groups")).forEach(group -> headers.add("Impersonate-Group", group));
    }

    private static Proxy proxy(URI url) {
        boolean socks = url.getScheme().startsWith("socks");
        int port = url.getPort() > 0 ? url.getPort() : socks ? 1080 : 80;
        return new Proxy(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.getHost(), port));
    }

    @Override
    public String toString() {
        return server.toString();
    }
}
