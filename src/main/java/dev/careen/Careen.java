package dev.careen;

import dev.careen.cli.Launcher;
import dev.careen.startup.GeneratedWiring;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ConfigurableApplicationContext;

/** Takes Kubernetes nodes out of service over HTTP, without surprises. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class Careen {
    public static void main(String[] args) {
        try {
            if (List.of(args).contains("check-uninstall")) {
                UninstallCheck.run(args);
            } else if (Launcher.wantsCommandLine(args)) {
                System.exit(Launcher.run(args));
            } else {
                start(args);
            }
        } catch (SpringApplication.AbandonedRunException wiringGenerated) {
            // This is how Spring's AOT processor ends the run that it began.
            throw wiringGenerated;
        } catch (RuntimeException failure) {
            System.err.println("careen: " + FailureLine.of(failure));
            System.exit(1);
        }
    }

    static ConfigurableApplicationContext start(String... args) {
        var application = new SpringApplication(Careen.class);
        application.setMainApplicationClass(Careen.class);
        application.addListeners(new GeneratedWiring());
        return application.run(args);
    }
}
