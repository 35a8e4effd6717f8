package dev.careen.quota.web;

import static java.util.Comparator.comparing;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.Discovery;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Names;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.check.QuotaCheckResult;
import dev.careen.quota.check.QuotaEvaluator;
import dev.careen.quota.check.TargetNamespace;
import dev.careen.quota.manifest.Form;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.manifest.Manifests;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ObjectCharges;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.usage.CountedKinds;
import dev.careen.quota.usage.UsageCount;
import dev.careen.quota.usage.UsageTracker;
import dev.careen.util.Json;
import dev.careen.util.NotFound;
import dev.careen.web.auth.Caller;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/** Gathers what a quota check needs. Quotas and the objects to be updated are read live, with the caller's token. */
@Component
final class QuotaChecks {
    private static final Resource STORAGE_CLASSES =
            new Resource("storage.k8s.io", "v1", "storageclasses", "StorageClass");

    /** Up to this many objects of a kind are asked for by name, and more in one list. */
    private static final int FEW = 5;

    private final UsageTracker counter;
    private final KubeApi service;

    QuotaChecks(UsageTracker counter, KubeApi service) {
        this.counter = counter;
        this.service = service;
    }

    QuotaCheckResult check(Caller caller, String namespace, byte[] body) {
        caller.require("list", ResourceQuota.KIND.resource(), namespace);
        List<Manifest> all = Manifests.read(body, namespace);
        List<Manifest> manifests =
                all.stream().filter(each -> each.belongsIn(namespace)).toList();
        Map<String, ResourceQuota> present = new TreeMap<>();
        caller.api()
                .list(
                        ResourceQuota.KIND.resource().in(namespace),
                        json -> present.put(ObjectMeta.from(json).name(), ResourceQuota.from(json)));
        Collection<ResourceQuota> quotas = onceApplied(present, manifests);
        UsageCount count = counter.countFor(quotas);
        requireListRights(caller, quotas, present, manifests, count.sources());
        Set<Resource> charged = charged(quotas, count.sources());
        all.stream().filter(each -> charged.stream().anyMatch(each::is)).forEach(each -> each.requireIn(namespace));

        Snapshot cluster = count.cluster();
        if (present.isEmpty()) {
            requireNamespace(cluster, namespace, all);
        }
        if (!cluster.known(LimitRange.KIND).in(namespace).isEmpty()) {
            caller.require("list", LimitRange.KIND.resource(), namespace);
        }
        for (Kind<?> kind :
                List.of(LimitRange.KIND, PriorityClass.KIND, RuntimeClass.KIND, PersistentVolumeClaim.KIND)) {
            cluster = withPosted(cluster, kind, manifests);
        }
        List<String> warnings = new ArrayList<>(unserved(caller, manifests));
        Map<String, JsonNode> stored = new HashMap<>();
        for (Resource resource : charged) {
            try {
                stored.putAll(stored(caller.api(), resource.in(namespace), manifests));
            } catch (ApiFailure failure) {
                if (!failure.isForbidden()) {
                    throw failure;
                }
                warnings.add(
                        "%s may not list %s, so those posted are charged as new.".formatted(caller.name(), resource));
            }
        }
        var target = new TargetNamespace(namespace, cluster, stored, defaultStorageClass(quotas), count.now());
        return QuotaEvaluator.decide(manifests, quotas, target, count, warnings);
    }

    /** The namespace's quotas as they will be, once those among the manifests are applied. */
    private static Collection<ResourceQuota> onceApplied(Map<String, ResourceQuota> present, List<Manifest> manifests) {
        Map<String, ResourceQuota> quotas = new TreeMap<>(present);
        for (Manifest manifest : manifests) {
            if (manifest.form() == Form.QUOTA) {
                quotas.merge(manifest.name(), ResourceQuota.from(manifest.json()), ResourceQuota::updatedTo);
            }
        }
        return quotas.values();
    }

    /** An invented quota or DaemonSet would otherwise count, for the caller, objects that they may not list. */
    private static void requireListRights(
            Caller caller,
            Collection<ResourceQuota> quotas,
            Map<String, ResourceQuota> present,
            List<Manifest> manifests,
            CountedKinds sources) {
        for (ResourceQuota quota : quotas) {
            Amounts known = present.getOrDefault(quota.name(), quota).hard();
            Set<String> added = quota.hard()
                    .only(key -> !present.containsKey(quota.name()) || !known.has(key))
                    .byName()
                    .keySet();
            sources.ofAll(added)
                    .forEach(source -> caller.require("list", source.kind().resource(), quota.namespace()));
        }
        if (!quotas.isEmpty() && manifests.stream().anyMatch(manifest -> manifest.form() == Form.DAEMON_SET)) {
            caller.require("list", Resource.NODES);
        }
    }

    /** The resources whose objects can change the answer. */
    private static Set<Resource> charged(Collection<ResourceQuota> quotas, CountedKinds sources) {
        Set<Resource> resources =
                new LinkedHashSet<>(Form.PRICED.stream().map(Form::resource).toList());
        for (ResourceQuota quota : quotas) {
            sources.ofAll(quota.hard().byName().keySet())
                    .forEach(source -> resources.add(source.kind().resource()));
        }
        return resources;
    }

    /** A mistyped kind would cost nothing. A custom one may just be waiting for its definition. */
    private static List<String> unserved(Caller caller, List<Manifest> manifests) {
        List<Manifest> others =
                manifests.stream().filter(each -> each.form() == Form.OTHER).toList();
        if (others.isEmpty()) {
            return List.of();
        }
        Discovery cluster = Discovery.read(caller.api());
        return others.stream()
                .filter(each -> !each.isServedBy(cluster))
                .map(each -> each + " is not counted: the cluster does not have that kind yet.")
                .toList();
    }

    /** A mistyped namespace has no quotas, and anything would fit it. */
    private static void requireNamespace(Snapshot cluster, String namespace, List<Manifest> manifests) {
        boolean posted = manifests.stream()
                .anyMatch(each -> each.is(Resource.NAMESPACES) && each.name().equals(namespace));
        if (!posted && cluster.known(Namespace.KIND).find(namespace).isEmpty()) {
            throw new NotFound("There is no namespace " + namespace + ". Create it, or post its manifest too.");
        }
    }

    private static <T extends KubeObject> Snapshot withPosted(
            Snapshot cluster, Kind<T> kind, List<Manifest> manifests) {
        Snapshot amended = cluster;
        for (Manifest manifest : manifests) {
            if (manifest.is(kind.resource())) {
                amended = amended.with(kind, kind.decode(manifest.json()));
            }
        }
        return amended;
    }

    private static Map<String, JsonNode> stored(KubeApi api, Address collection, List<Manifest> manifests) {
        Map<String, Manifest> posted = new HashMap<>();
        manifests.stream()
                .filter(each -> each.is(collection.resource()) && !each.name().isEmpty())
                .forEach(each -> posted.put(each.name(), each));
        boolean byName = posted.size() <= FEW && posted.keySet().stream().allMatch(Names::isSubdomain);
        List<String> selectors = byName
                ? posted.keySet().stream().map(name -> "metadata.name=" + name).toList()
                : List.of("");
        boolean metadataOnly = posted.values().stream().noneMatch(each -> Form.PRICED.contains(each.form()));
        Map<String, JsonNode> found = new HashMap<>();
        for (String selector : selectors) {
            api.list(collection.with("fieldSelector", selector), metadataOnly, json -> {
                Manifest manifest = posted.get(Json.text(json.at("/metadata/name")));
                if (manifest != null) {
                    found.put(manifest.id(), json);
                }
            });
        }
        return found;
    }

    /** Read only if a claim needs it and a quota tells classes apart. Of several defaults the newest wins. */
    private Supplier<String> defaultStorageClass(Collection<ResourceQuota> quotas) {
        if (quotas.stream()
                .allMatch(quota -> quota.hard()
                        .only(key -> key.contains(ObjectCharges.OF_CLASS))
                        .isEmpty())) {
            return () -> "";
        }
        return SingletonSupplier.of(() -> {
            List<ObjectMeta> defaults = new ArrayList<>();
            service.list(STORAGE_CLASSES.all(), true, json -> {
                JsonNode notes = json.at("/metadata/annotations");
                if (Json.text(notes, "storageclass.kubernetes.io/is-default-class")
                                .equals("true")
                        || Json.text(notes, "storageclass.beta.kubernetes.io/is-default-class")
                                .equals("true")) {
                    defaults.add(ObjectMeta.from(json));
                }
            });
            return defaults.stream()
                    .min(comparing(ObjectMeta::created).reversed().thenComparing(ObjectMeta::name))
                    .map(ObjectMeta::name)
                    .orElse("");
        })::obtain;
    }
}
