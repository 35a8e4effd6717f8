package dev.careen.web;

import dev.careen.kube.client.Connection;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The one line of a good start. */
@Component
final class StartupMessage {
    private final Connection connection;

    StartupMessage(Connection connection) {
        this.connection = connection;
    }

    @EventListener
    void started(ApplicationReadyEvent event) {
        String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
        LoggerFactory.getLogger(StartupMessage.class)
                .info(
                        "Careen listens on port {}, for the cluster at {}, in namespace {}",
                        port,
                        connection.server(),
                        connection.namespace());
    }
}
