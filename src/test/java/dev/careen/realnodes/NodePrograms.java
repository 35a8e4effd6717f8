package dev.careen.realnodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Finds the Kubernetes programs of a node. The script runs this first, while a missing one can still be installed. */
class NodePrograms {
    /** The package that has the API server has these too. */
    static Path path(String command) {
        return Program.onPath(command)
                .orElseGet(() -> Program.KUBE_APISERVER.path().resolveSibling(command));
    }

    @Test
    void areInstalled() {
        assertThat(Program.values())
                .allSatisfy(program -> assertThat(program.path()).isExecutable());
        for (String command : new String[] {"kubelet", "kube-proxy"}) {
            assertThat(path(command))
                    .withFailMessage("%s must be on PATH, or come from conda-forge as docs/sandbox.md says", command)
                    .isExecutable();
        }
    }
}
