package dev.careen.kube.client.auth;

import java.util.Optional;

/** Who calls the API server. */
public interface Identity {
    AuthenticatedClient link();

    /** A link to try after the server rejected this one's credentials, if there can be a better one. */
    default Optional<AuthenticatedClient> renew(AuthenticatedClient rejected) {
        return Optional.empty();
    }
}
