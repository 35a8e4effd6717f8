package dev.careen.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Json;
import dev.careen.sandbox.Program;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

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

    /** Presses the dialog's button, and waits for it to close. */
    void confirm() {
        browser.click("#confirm-yes");
        browser.awaitCount("#confirm[open]", 0);
    }

    /** Copies the dialog's command, leaves the dialog, and runs the command. */
    JsonNode confirmByCommand() {
        browser.click("#confirm-copy");
        browser.awaitText("#confirm-copied", "Copied");
        String command = browser.clipboard();
        browser.click("#confirm-no");
        return Json.of(run(command));
    }

    /** Runs the command that this button copies. */
    String runCopied(String button) {
        browser.click(button);
        browser.awaitText(button, "Copied");
        return run(browser.clipboard());
    }

    static String run(String curl) {
        if (Program.onPath("curl").isEmpty()) {
            throw Support.unavailable("curl is not on PATH");
        }
        Map<String, String> environment = Map.of("TOKEN", Sandbox.ADMIN, "no_proxy", "*");
        return Result.of(List.of("sh", "-c", curl), environment, "").ok();
    }

    static String card(String maintenance) {
        return "[data-name='" + maintenance + "']";
    }

    static String verb(String maintenance, String label) {
        return card(maintenance) + " button[aria-label^='" + label + "']";
    }

    static String tile(String node) {
        return ".tile[value='" + node + "']";
    }
}
