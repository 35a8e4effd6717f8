package dev.careen.kube.model.namespace;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import java.util.List;

/** Kinds of which a plan needs to know only that an object exists, or has changed. Their contents are never asked for. */
public final class MetadataKinds {
    private static final String ADMISSION = "admissionregistration.k8s.io";

    public static final Kind<ObjectMeta> SERVICE_ACCOUNTS =
            Kind.metadataOf(new Resource("", "v1", "serviceaccounts", "ServiceAccount"));
    public static final Kind<ObjectMeta> SECRETS = Kind.metadataOf(new Resource("", "v1", "secrets", "Secret"));
    public static final Kind<ObjectMeta> CONFIG_MAPS = Kind.metadataOf(Resource.CONFIG_MAPS);
    public static final List<Kind<ObjectMeta>> ADMISSION_POLICIES = List.of(
            Kind.metadataOf(new Resource(ADMISSION, "v1", "validatingadmissionpolicies", "ValidatingAdmissionPolicy")),
            Kind.metadataOf(new Resource(
                    ADMISSION, "v1", "validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding")));

    private MetadataKinds() {}
}
