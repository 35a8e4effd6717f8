package dev.careen.kube.client;

import dev.careen.kube.client.auth.AuthenticatedClient;
import dev.careen.kube.client.auth.ClusterLocator;
import dev.careen.kube.client.auth.KubeconfigContext;
import dev.careen.kube.client.auth.ServiceIdentity;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The configured cluster, reached as the service or as a caller. */
public final class Connection {
    private final KubeApi service;
    private final AuthenticatedClient anonymous;
    private final String namespace;
    private final Duration timeout;
    private final MeterRegistry meters;

    public Connection(ClusterSettings settings, Map<String, String> environment, MeterRegistry meters) {
        var locator = new ClusterLocator(settings.kubeconfig(), environment, ClusterLocator.SERVICE_ACCOUNT);
        KubeconfigContext context = locator.locate();
        this.timeout = settings.requestTimeout();
        this.meters = meters;
        this.anonymous = AuthenticatedClient.anonymous(context);
        // Only the credentials are read again: switching kubectl's context must not move the service to another
        // cluster.
        Supplier<AuthenticatedClient> credentials = () -> {
            KubeconfigContext latest = locator.locate();
            return AuthenticatedClient.authenticated(
                    latest.cluster().path("server").equals(context.cluster().path("server")) ? latest : context);
        };
        this.service = new KubeApi(new Transport(new ServiceIdentity(credentials, timeout), meters), "careen", timeout);
        this.namespace = Stream.of(settings.namespace(), locator.podNamespace().orElse(""), context.namespace())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("default");
    }

    public KubeApi asService() {
        return service;
    }

    /** Calls with this token alone, on connections that carry none of the service's credentials. */
    public KubeApi asCaller(String token) {
        AuthenticatedClient link = anonymous.withToken(token);
        return new KubeApi(new Transport(() -> link, meters), "unknown", timeout);
    }

    /** The service's own namespace. */
    public String namespace() {
        return namespace;
    }

    public String server() {
        return anonymous.toString();
    }
}
