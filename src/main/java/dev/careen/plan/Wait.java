package dev.careen.plan;

import dev.careen.cluster.Text;
import dev.careen.cluster.model.Ref;

/** Something that a node waits for, and why. */
public record Wait(Ref subject, String message) {
    public Wait {
        message = Text.oneLine(message, 600);
    }
}
