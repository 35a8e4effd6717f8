package dev.careen.reconcile;

/** Whether this replica may act. Ask again just before each step that cannot be taken back. */
public interface Leadership {
    /** For work that belongs to this host alone. */
    Leadership ALWAYS = () -> true;

    boolean holds();
}
