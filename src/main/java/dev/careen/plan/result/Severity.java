package dev.careen.plan.result;

/** How much a finding matters, worst first. */
public enum Severity {
    BLOCKER,
    WARNING,
    INFO
}
