package dev.careen.realnodes;

import dev.careen.sandbox.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The one image that the nodes have, made from the machine's busybox because no registry can be reached. */
final class BusyboxImage {
    static final String NAME = "sandbox.invalid/busybox:1";

    /** The default command makes it fit to be each pod's pause container too. */
    private static final String BUILD = """
            mkdir -p "$1/root/bin" "$1/root/tmp"
            cd "$1"
            cp "$(command -v busybox)" root/bin/busybox
            for applet in $(busybox --list); do [ -e "root/bin/$applet" ] || ln -s busybox "root/bin/$applet"; done
            tar -C root -cf files.tar .
            cat >settings.json <<END
            {"os": "linux", "architecture": "$3", "config": {"Env": ["PATH=/bin"], "Cmd": ["sleep", "86400"]},
             "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum files.tar | cut -c -64)"]}}
            END
            printf '[{"RepoTags": ["%s"], "Config": "settings.json", "Layers": ["files.tar"]}]' "$2" >manifest.json
            tar -cf image.tar manifest.json settings.json files.tar
            """;

    private BusyboxImage() {}

    /** Returns an archive for {@code ctr images import}. */
    static Path buildIn(Path directory) {
        String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
        Result.of(List.of("sh", "-ec", BUILD, "sh", directory.toString(), NAME, architecture), Map.of(), "")
                .ok();
        return directory.resolve("image.tar");
    }
}
