package dev.careen;

import dev.careen.cli.Launcher;
import dev.careen.util.Threads;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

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
                Threads.start("compiler", OptimizingCompiler::turnOff);
                SpringApplication.run(Careen.class, args);
            }
        } catch (RuntimeException failure) {
            System.err.println("careen: " + FailureLine.of(failure));
            System.exit(1);
        }
    }
}
