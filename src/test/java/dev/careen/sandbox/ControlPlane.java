package dev.careen.sandbox;

import static dev.careen.sandbox.Support.unchecked;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The processes of one control plane, and their flags. Each keeps its log in the directory. */
final class ControlPlane {
    private final Path directory;
    private final URI server = URI.create("https://127.0.0.1:" + Support.freePort());
    private final String etcd = "http://127.0.0.1:" + Support.freePort();
    private final Map<Program, Child> running = new LinkedHashMap<>();

    ControlPlane(Path directory, Credential authority, String tokens) {
        this.directory = directory;
        Credential serving = authority.issue("CN=kube-apiserver", "localhost");
        Map.of(
                        "ca.crt", authority.certificatePem(),
                        "server.crt", serving.certificatePem(),
                        "server.key", serving.keyPem(),
                        "tokens.csv", tokens)
                .forEach((name, text) -> unchecked(() -> Files.writeString(directory.resolve(name), text)));
    }

    URI etcd() {
        return URI.create(etcd);
    }

    URI server() {
        return server;
    }

    void startEtcd() {
        String peer = "http://127.0.0.1:" + Support.freePort();
        start(Program.ETCD, List.of(), """
                --data-dir=etcd --unsafe-no-fsync --quota-backend-bytes=8000000000
                --listen-client-urls=%1$s --advertise-client-urls=%1$s
                --listen-peer-urls=%2$s --initial-advertise-peer-urls=%2$s --initial-cluster=default=%2$s
                """.formatted(etcd, peer));
    }

    /** Service addresses lie on loopback, so that calls to webhooks never leave the machine. */
    void startApiServer(List<String> extraFlags) {
        start(Program.KUBE_APISERVER, extraFlags, """
                --etcd-servers=%s --secure-port=%d
                --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
                --service-cluster-ip-range=127.96.0.0/16
                --tls-cert-file=server.crt --tls-private-key-file=server.key
                --client-ca-file=ca.crt --token-auth-file=tokens.csv --authorization-mode=RBAC --allow-privileged=true
                --service-account-issuer=https://sandbox.invalid
                --service-account-key-file=server.crt --service-account-signing-key-file=server.key
                """.formatted(etcd, server.getPort()));
    }

    /** Simulated nodes send no heartbeat, which the node lifecycle controller would take for their death. */
    void startControllers(Path kubeconfig, String controllers, boolean simulatedNodes) {
        String all = simulatedNodes && controllers.contains("*") ? ",-node-lifecycle-controller" : "";
        startClient(
                Program.KUBE_CONTROLLER_MANAGER,
                List.of(
                        "--kubeconfig=" + kubeconfig,
                        "--controllers=" + controllers + all,
                        "--flex-volume-plugin-dir=volume-plugins",
                        "--service-account-private-key-file=server.key"));
    }

    void startScheduler(Path kubeconfig) {
        startClient(Program.KUBE_SCHEDULER, List.of("--kubeconfig=" + kubeconfig));
    }

    synchronized Child process(Program program) {
        return running.get(program);
    }

    synchronized void requireAlive() {
        running.values().forEach(Child::requireAlive);
    }

    synchronized void stop(Program program) {
        running.remove(program).close();
    }

    synchronized void stopAll() {
        List.copyOf(running.keySet()).forEach(this::stop);
    }

    private void startClient(Program program, List<String> flags) {
        start(program, flags, "--leader-elect=false --secure-port=0 --kube-api-qps=2000 --kube-api-burst=4000");
    }

    private synchronized void start(Program program, List<String> lastFlags, String flags) {
        List<String> command = new ArrayList<>(List.of(program.path().toString()));
        command.addAll(List.of(flags.strip().split("\\s+")));
        command.addAll(lastFlags);
        running.put(program, new Child(command, Map.of(), directory.resolve(program.command() + ".log")));
    }
}
