package dev.careen.util;

import java.time.Duration;

/** Checks for settings, each of which stops the start with the setting's name. */
public final class Settings {
    private Settings() {}

    public static void require(boolean holds, String setting, String otherwise) {
        if (!holds) {
            throw new StartupFailure(setting + " " + otherwise);
        }
    }

    public static void positive(String setting, long value) {
        require(value > 0, setting, "must be at least 1, not " + value);
    }

    public static void positive(String setting, Duration value) {
        require(value.toMillis() > 0, setting, "must be longer than zero");
    }

    public static void notNegative(String setting, Duration value) {
        require(!value.isNegative(), setting, "must not be negative");
    }
}
