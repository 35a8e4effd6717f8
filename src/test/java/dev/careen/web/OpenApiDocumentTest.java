package dev.careen.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@NeedsControlPlane
class OpenApiDocumentTest {
    private static final Path FILE = Path.of("openapi.yaml");

    @Test
    void theCommittedDocumentIsCurrent() throws IOException {
        String served = RunningCareen.shared().get("/v3/api-docs.yaml").text();
        assertThat(served).startsWith("openapi:");
        if (Boolean.getBoolean("openapi.write")) {
            Files.writeString(FILE, served);
        }

        assertThat(FILE)
                .as("run ./mvnw test -Dtest=OpenApiDocumentTest -Dopenapi.write=true")
                .content(UTF_8)
                .isEqualToNormalizingNewlines(served);
    }
}
