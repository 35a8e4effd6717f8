package dev.careen.kube.meta;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A collection, object or subresource, with query parameters. Parts that do not apply are empty. */
public record Address(Resource resource, String namespace, String name, String subresource, Map<String, String> query) {
    public Address named(String objectName) {
        // An empty or dotted name would address the whole collection, or its parent.
        if (objectName.isEmpty() || objectName.equals(".") || objectName.equals("..")) {
            throw new IllegalArgumentException("\"" + objectName + "\" is not the name of a " + resource.kind());
        }
        return new Address(resource, namespace, objectName, subresource, query);
    }

    public Address sub(String part) {
        return new Address(resource, namespace, name, part, query);
    }

    /** Adds a query parameter, unless its value is empty. */
    public Address with(String parameter, String value) {
        if (value.isEmpty()) {
            return this;
        }
        Map<String, String> extended = new TreeMap<>(query);
        extended.put(parameter, value);
        return new Address(resource, namespace, name, subresource, extended);
    }

    public List<String> pathSegments() {
        return Stream.of(
                        resource.group().isEmpty() ? "api" : "apis",
                        resource.group(),
                        resource.version(),
                        namespace.isEmpty() ? "" : "namespaces",
                        namespace,
                        resource.plural(),
                        name,
                        subresource)
                .filter(segment -> !segment.isEmpty())
                .toList();
    }

    /** As RBAC names it: {@code pods/eviction}. */
    public String what() {
        return subresource.isEmpty() ? resource.toString() : resource + "/" + subresource;
    }

    @Override
    public String toString() {
        if (name.isEmpty()) {
            return namespace.isEmpty() ? what() : what() + " in " + namespace;
        }
        return what() + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
    }
}
