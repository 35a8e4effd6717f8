package dev.careen.maintenance;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A fresh namespace with the nodes a and b for each test, and a maintenance to start on them. */
public abstract class OnSharedSandbox {
    final RunningCareen careen = RunningCareen.shared();
    public final Fixture shop = Sandbox.shared().fixture("drain");
    public final List<String> nodes = shop.nodes("a", "b");
    public final TestDrain drain = new TestDrain(careen, shop);

    @AfterEach
    void close() {
        shop.close();
    }
}
