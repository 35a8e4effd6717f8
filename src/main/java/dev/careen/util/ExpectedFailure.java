package dev.careen.util;

/** A failure of something outside Careen, whose message says all that is known, so it is logged with no stack trace. */
public interface ExpectedFailure {
    /** Equal for failures that are one lasting problem. */
    String problem();
}
