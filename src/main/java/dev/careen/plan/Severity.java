package dev.careen.plan;

/** How much a finding matters, worst first. */
public enum Severity {
    BLOCKER,
    WARNING,
    INFO
}
