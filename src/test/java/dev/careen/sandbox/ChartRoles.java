package dev.careen.sandbox;

import java.nio.file.Path;

/** The service's roles from the chart, for testing that a feature needs no more. */
public final class ChartRoles {
    private ChartRoles() {}

    /** Applies the roles that these {@code --set} values give, and returns a kubeconfig of the service's account. */
    public static Path kubeconfig(Sandbox sandbox, String values) {
        String template = "templates/rbac-service.yaml";
        Result roles = sandbox.helm(
                "template", "careen", "helm/careen", "-n", Sandbox.NAMESPACE, "-s", template, "--set", values);
        sandbox.kube().apply(Sandbox.NAMESPACE, roles.ok());
        return sandbox.kubeconfig(sandbox.serviceAccountToken(Sandbox.NAMESPACE, "careen"));
    }
}
