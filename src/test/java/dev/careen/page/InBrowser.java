package dev.careen.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.RunningCareen;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.Keys;

/** Tests that share a browser. Each also holds that nothing threw, or broke the Content-Security-Policy. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {
    Browser browser;
    RunningCareen careen;

    @BeforeAll
    void start() {
        browser = new Browser();
        careen = RunningCareen.shared();
    }

    @AfterEach
    void theConsoleIsClean() {
        List<String> complaints = browser.complaints();
        leave();
        assertThat(complaints).isEmpty();
    }

    @AfterAll
    void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    void signIn(String token) {
        browser.open(careen.uri("/"));
        browser.type("#token", token, Keys.ENTER);
    }

    /** Keeps the page from polling a server that is about to stop. */
    void leave() {
        browser.open(URI.create("about:blank"));
    }

    static String tile(String node) {
        return ".tile[value='" + node + "']";
    }
}
