package dev.careen.quota;

import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Workload;
import dev.careen.cluster.view.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that can be counted. A key that none of them charges is not counted, which is not the same as zero. */
record Sources(List<Source<?>> all) {
    static final Sources BUILT_IN = new Sources(Stream.<Source<?>>concat(
                    Stream.of(
                            Source.CLAIMS,
                            Source.PODS,
                            Source.SERVICES,
                            Source.counting(Quota.KIND),
                            Source.counting(Kind.metadataOf(Resource.CONFIG_MAPS)),
                            Source.counting(Kind.metadataOf(new Resource("", "v1", "secrets", "Secret")))),
                    Workload.KINDS.stream().map(Source::counting))
            .toList());

    Optional<Source<?>> of(String key) {
        return all.stream().filter(source -> source.counts().test(key)).findFirst();
    }

    List<Source<?>> ofAll(Collection<String> keys) {
        return keys.stream()
                .<Source<?>>flatMap(key -> of(key).stream())
                .distinct()
                .toList();
    }

    /** These sources and one more, which replaces that of another version of its resource. */
    Sources with(Source<?> source) {
        String name = source.kind().toString();
        Stream<Source<?>> others =
                all.stream().filter(each -> !each.kind().toString().equals(name));
        return new Sources(Stream.concat(others, Stream.of(source)).toList());
    }
}
