package dev.careen.maintenance;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A fresh namespace with the nodes a and b for each test, and a maintenance to start on them. */
abstract class OnSharedSandbox {
    final RunningCareen careen = RunningCareen.shared();
    final Fixture shop = Sandbox.shared().fixture("drain");
    final List<String> nodes = shop.nodes("a", "b");
    final Drain drain = new Drain(careen, shop);

    @AfterEach
    void close() {
        shop.close();
    }
}
