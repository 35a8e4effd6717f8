package dev.careen;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.StartupFailure;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;

/** The chart's pre-delete hook. Without Careen, nothing would undo a maintenance's marks or lift its finalizer. */
final class UninstallCheck {
    private UninstallCheck() {}

    static void run(String... args) {
        var environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new SimpleCommandLinePropertySource(args));
        ClusterSettings settings = Binder.get(environment).bindOrCreate("careen", ClusterSettings.class);
        KubeApi api = Connection.open(settings, System.getenv(), new SimpleMeterRegistry())
                .asService();
        List<String> remaining = new ArrayList<>();
        try {
            api.list(
                    Resource.MAINTENANCES.all(),
                    true,
                    json -> remaining.add(ObjectMeta.from(json).name()));
        } catch (ApiFailure failure) {
            if (!failure.isNotFound()) {
                throw failure;
            }
        }
        if (!remaining.isEmpty()) {
            throw new StartupFailure("maintenances remain: " + String.join(", ", remaining)
                    + ". Delete them while Careen still runs, so that it undoes their marks.");
        }
        System.out.println("careen: no maintenances remain");
    }
}
