package dev.careen.quota.usage;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.workload.Workload;
import dev.careen.quota.model.ResourceQuota;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that can be counted. A key that none of them charges is not counted, which is not the same as zero. */
public record CountedKinds(List<CountedKind<?>> all) {
    public static final CountedKinds BUILT_IN = new CountedKinds(Stream.<CountedKind<?>>concat(
                    Stream.of(
                            CountedKind.CLAIMS,
                            CountedKind.PODS,
                            CountedKind.SERVICES,
                            CountedKind.counting(ResourceQuota.KIND),
                            CountedKind.counting(Kind.metadataOf(Resource.CONFIG_MAPS)),
                            CountedKind.counting(Kind.metadataOf(new Resource("", "v1", "secrets", "Secret")))),
                    Workload.KINDS.stream().map(CountedKind::counting))
            .toList());

    public Optional<CountedKind<?>> of(String key) {
        return all.stream().filter(source -> source.counts().test(key)).findFirst();
    }

    public List<CountedKind<?>> ofAll(Collection<String> keys) {
        return keys.stream()
                .<CountedKind<?>>flatMap(key -> of(key).stream())
                .distinct()
                .toList();
    }

    /** These sources and one more, which replaces that of another version of its resource. */
    CountedKinds with(CountedKind<?> source) {
        String name = source.kind().toString();
        Stream<CountedKind<?>> others =
                all.stream().filter(each -> !each.kind().toString().equals(name));
        return new CountedKinds(Stream.concat(others, Stream.of(source)).toList());
    }
}
