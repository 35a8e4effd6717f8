package dev.careen.web.auth;

import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Resource;
import dev.careen.web.problem.Problems;
import java.util.function.Predicate;

/** Who sent the request. A controller gets it by declaring a parameter of this type. */
public final class Caller {
    private final String name;
    private final KubeApi api;
    private final Predicate<Permission> rights;

    Caller(String name, KubeApi api, Predicate<Permission> rights) {
        this.name = name;
        this.api = api.auditedAs(name);
        this.rights = rights;
    }

    /** As the API server knows them. */
    public String name() {
        return name;
    }

    /** The API server under the caller's own token, which is how every write during a request is made. */
    public KubeApi api() {
        return api;
    }

    /** Whether the caller has this right in every namespace. */
    public boolean may(String verb, Resource resource) {
        return may(verb, resource, "");
    }

    public boolean may(String verb, Resource resource, String namespace) {
        return rights.test(new Permission(verb, resource, namespace, "", ""));
    }

    /** Guards an answer from Careen's memory: 403 unless the caller has this right in every namespace. */
    public void require(String verb, Resource resource) {
        require(verb, resource, "");
    }

    public void require(String verb, Resource resource, String namespace) {
        require(new Permission(verb, resource, namespace, "", ""));
    }

    /** For one cluster-scoped object, which a role may name. */
    public void requireOn(String verb, Resource resource, String object) {
        require(new Permission(verb, resource, "", object, ""));
    }

    void require(Permission permission) {
        if (!rights.test(permission)) {
            throw Problems.of(403, "FORBIDDEN", name + " may not " + permission + ". Ask for a role that grants it.");
        }
    }
}
