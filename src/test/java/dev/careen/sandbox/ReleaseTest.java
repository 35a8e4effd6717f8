package dev.careen.sandbox;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.WireMockServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseTest {
    private final WireMockServer site =
            new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());

    @TempDir
    private Path directory;

    private Release release;
    private String checksum;

    @BeforeEach
    void publishAnArchive() throws Exception {
        Files.writeString(Files.createDirectory(directory.resolve("v1")).resolve("tool"), "the program");
        Path archive = directory.resolve("tool.tar.gz");
        Result.of(List.of("tar", "-czf", archive.toString(), "-C", directory.toString(), "v1"), Map.of(), "")
                .ok();
        byte[] content = Files.readAllBytes(archive);
        checksum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        site.start();
        site.stubFor(get("/tool.tar.gz").willReturn(ok().withBody(content)));
        String base = "http://127.0.0.1:" + site.port();
        release = new Release(base + "/tool.tar.gz", base + "/sums", "v1/tool");
    }

    @AfterEach
    void stop() {
        site.stop();
    }

    @Test
    void installsAProgramThatMatchesItsChecksum() {
        site.stubFor(get("/sums").willReturn(ok(checksum + "  tool.tar.gz\n")));

        release.install(directory.resolve("bin/tool"));

        assertThat(directory.resolve("bin/tool")).hasContent("the program").isExecutable();
    }

    @Test
    void installsNothingOtherwise() {
        site.stubFor(get("/sums").willReturn(ok("0".repeat(64) + "  tool.tar.gz\n")));

        assertThatThrownBy(() -> release.install(directory.resolve("bin/tool")))
                .hasMessageContaining("does not match its checksum");
        assertThat(directory.resolve("bin")).isEmptyDirectory();
    }
}
