package dev.careen.sandbox;

import static dev.careen.sandbox.Support.unchecked;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.InputStream;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/**
 * A program's official Linux download.
 *
 * @param checksums a file that holds the download's SHA-256
 * @param member the program's path inside the download, or "" if that is no archive
 */
record Release(String download, String checksums, String member) {
    private static final String ETCD = "v3.6.4";
    private static final String HELM = "v3.19.0";
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(Duration.ofSeconds(15))
            .build();

    static void installAll(Path directory) {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new IllegalStateException("there are none for this system; install micromamba");
        }
        String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
        for (Program program : Program.values()) {
            of(program, architecture).install(directory.resolve(program.command()));
        }
    }

    private static Release of(Program program, String architecture) {
        return switch (program) {
            case ETCD -> {
                String base = "https://github.com/etcd-io/etcd/releases/download/" + ETCD + "/";
                String name = "etcd-" + ETCD + "-linux-" + architecture;
                yield new Release(base + name + ".tar.gz", base + "SHA256SUMS", name + "/etcd");
            }
            case HELM -> {
                String archive = "https://get.helm.sh/helm-" + HELM + "-linux-" + architecture + ".tar.gz";
                yield new Release(archive, archive + ".sha256sum", "linux-" + architecture + "/helm");
            }
            default -> {
                String file = "https://dl.k8s.io/release/v%s/bin/linux/%s/%s"
                        .formatted(Installer.KUBERNETES, architecture, program.command());
                yield new Release(file, file + ".sha256", "");
            }
        };
    }

    void install(Path target) {
        unchecked(() -> {
            Path work = Files.createTempDirectory(Files.createDirectories(target.getParent()), "download");
            try {
                Path file = work.resolve("download");
                String checksum = fetch(download, file);
                fetch(checksums, work.resolve("checksums"));
                if (!Files.readString(work.resolve("checksums")).contains(checksum)) {
                    throw new IllegalStateException(download + " does not match its checksum");
                }
                if (!member.isEmpty()) {
                    Result.of(List.of("tar", "-xzf", file.toString(), "-C", work.toString(), member), Map.of(), "")
                            .ok();
                    file = work.resolve(member);
                }
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
                return Files.move(file, target, REPLACE_EXISTING);
            } finally {
                FileSystemUtils.deleteRecursively(work);
            }
        });
    }

    /** Saves the address's content, and returns its SHA-256. */
    private static String fetch(String address, Path file) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                .timeout(Duration.ofMinutes(1))
                .build();
        HttpResponse<InputStream> response = Reply.send(request, HTTP, HttpResponse.BodyHandlers.ofInputStream());
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (InputStream content = new DigestInputStream(response.body(), digest)) {
            if (response.statusCode() != 200) {
                throw new IllegalStateException(address + " answered " + response.statusCode());
            }
            Files.copy(content, file);
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
