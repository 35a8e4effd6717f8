package dev.careen.serviceaccount;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.namespace.Namespace;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A declared account in one namespace. */
record Account(String namespace, String name) {
    static final Resource RESOURCE = new Resource("", "v1", "serviceaccounts", "ServiceAccount");

    /**
     * The accounts that a namespace lacks. One that is being deleted needs none.
     *
     * @param exists takes an account's {@link Meta#key()}
     */
    static Stream<Account> missingIn(Namespace namespace, List<String> declared, Predicate<String> exists) {
        return declared.stream()
                .filter(name -> namespace.isActive() && !exists.test(ObjectMeta.key(namespace.name(), name)))
                .map(name -> new Account(namespace.name(), name));
    }

    /** Empty if there turned out to be no need: someone was quicker, or the namespace is on its way out. */
    Optional<JsonNode> create(KubeApi api) {
        ObjectNode account = RESOURCE.newObject();
        account.putObject("metadata").put("name", name);
        try {
            return Optional.of(api.create(RESOURCE.in(namespace), account));
        } catch (ApiFailure failure) {
            if (failure.reason().equals("AlreadyExists")
                    || failure.isNotFound()
                    || failure.cause("NamespaceTerminating").isPresent()) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Sorts by namespace and then by name, since a blank comes before any character of a name. */
    String sortKey() {
        return namespace + " " + name;
    }
}
