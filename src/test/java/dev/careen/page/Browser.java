package dev.careen.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Program;
import dev.careen.sandbox.Support;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which reaches only loopback. Elements are named by CSS selectors, and every step waits. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium", "chromium-browser"))
                .addArguments(
                        "--headless",
                        "--window-size=1400,1200",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING"));
        // Given both programs, Selenium never runs its manager, which is what downloads and sends statistics.
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .withTimeout(Duration.ofMinutes(2))
                .build();
        driver = new ChromeDriver(service, options);
    }

    void open(URI uri) {
        driver.get(uri.toString());
    }

    void click(String selector) {
        eventually(() -> {
            WebElement element = find(selector);
            assertThat(element.isEnabled()).as("%s is enabled", selector).isTrue();
            script("arguments[0].scrollIntoView({block: 'center'})", element);
            element.click();
        });
    }

    void type(String selector, CharSequence... keys) {
        eventually(() -> find(selector).sendKeys(keys));
    }

    /** Sends keys to whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(find(selector).getText()).contains(parts));
    }

    void awaitCount(String selector, long count) {
        eventually(() -> assertThat(script("return document.querySelectorAll(arguments[0]).length", selector))
                .as(selector)
                .isEqualTo(count));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    Object script(String body, Object... arguments) {
        return driver.executeScript(body, arguments);
    }

    String clipboard() {
        driver.setPermission("clipboard-read", "granted");
        return (String) script("return navigator.clipboard.readText()");
    }

    void prefer(String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    /** Replaces a field's text, as a user would. */
    void fill(String selector, String text) {
        type(selector, Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    }

    /** Sets a field at once, for text that is long, or whose keys depend on the locale. */
    void paste(String selector, String text) {
        eventually(() -> script(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
                find(selector),
                text));
    }

    void awaitTrue(String expression) {
        eventually(
                () -> assertThat(script("return " + expression)).as(expression).isEqualTo(true));
    }

    /** The empty name is the machine's own zone. */
    void liveIn(String timeZone) {
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", timeZone));
    }

    /** A width of 0 is the window's own size. */
    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Runs the steps while that many more windows are open, each prepared by {@code inEach}. */
    void withMoreWindows(int count, Runnable inEach, Runnable steps) {
        String first = driver.getWindowHandle();
        try {
            for (int opened = 0; opened < count; opened++) {
                driver.switchTo().newWindow(WindowType.WINDOW);
                inEach.run();
            }
            steps.run();
        } finally {
            driver.getWindowHandles().stream()
                    .filter(handle -> !handle.equals(first))
                    .forEach(handle -> driver.switchTo().window(handle).close());
            driver.switchTo().window(first);
        }
    }

    /** The console's errors and warnings since the last call, other than the API's own refusals. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/v1/.* the server responded with a status of .*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static void eventually(ThrowingRunnable step) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    private static File program(String... names) {
        return Stream.of(names)
                .flatMap(name -> Program.onPath(name).stream())
                .findFirst()
                .orElseThrow(() -> Support.unavailable(names[0] + " is not on PATH, and the browser tests need it"))
                .toFile();
    }
}
