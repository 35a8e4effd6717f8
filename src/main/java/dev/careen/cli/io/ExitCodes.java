package dev.careen.cli.io;

import dev.careen.plan.result.Verdict;

/** What a script can gate on. */
public final class ExitCodes {
    public static final int OK = 0;
    public static final int FAILURE = 1;
    public static final int USAGE = 2;
    public static final int RISKY = 3;
    public static final int BLOCKED = 4;

    private ExitCodes() {}

    public static int of(Verdict verdict) {
        return switch (verdict) {
            case SAFE -> OK;
            case RISKY -> RISKY;
            case BLOCKED -> BLOCKED;
        };
    }
}
