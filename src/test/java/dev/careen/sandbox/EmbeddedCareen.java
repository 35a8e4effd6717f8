package dev.careen.sandbox;

import dev.careen.Careen;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Careen in this JVM. */
final class EmbeddedCareen extends RunningCareen {
    private final ConfigurableApplicationContext context;
    private final int port;

    EmbeddedCareen(List<String> arguments) {
        SpringApplication application = new SpringApplication(Careen.class);
        // At the JVM's exit the sandbox goes too, and an orderly stop would only wait for it.
        application.setRegisterShutdownHook(false);
        context = application.run(arguments.toArray(String[]::new));
        port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    @Override
    void requireAlive() {
        if (!context.isActive()) {
            throw new IllegalStateException("Careen has stopped");
        }
    }
}
