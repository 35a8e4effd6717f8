package dev.careen.cluster.api;

import java.util.Optional;

/** Who calls the API server. */
interface Identity {
    Link link();

    /** A link to try after the server rejected this one's credentials, if there can be a better one. */
    default Optional<Link> renew(Link rejected) {
        return Optional.empty();
    }
}
