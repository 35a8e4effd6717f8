package dev.careen.kube.meta;

import tools.jackson.databind.JsonNode;

/** Decodes the objects of one list in their order, so it may use what it worked out for the one before. */
public interface ListDecoder<T> {

    T decode(JsonNode object);

    /** {@code managedFields} is nearly half of a list. The API server sends it after the rest of the {@code metadata}. */
    default boolean needsManagedFields(JsonNode metadata) {
        return true;
    }
}
