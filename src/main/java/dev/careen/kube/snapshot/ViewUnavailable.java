package dev.careen.kube.snapshot;

/** What Careen remembers of the cluster cannot be trusted now. */
public final class ViewUnavailable extends RuntimeException {
    public ViewUnavailable(String message) {
        super(message);
    }
}
