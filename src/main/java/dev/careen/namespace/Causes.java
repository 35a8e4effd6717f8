package dev.careen.namespace;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says in words what keeps a namespace from going, and what to do about each thing. */
final class Causes {
    private Causes() {}

    static List<String> in(Content content) {
        List<String> causes = new ArrayList<>();
        if (!content.unavailableApis().isEmpty()) {
            causes.add(("No answer from %s, which holds up every namespace's deletion."
                            + " Bring its server back, or delete its APIService.")
                    .formatted(Text.some(content.unavailableApis())));
        }
        if (!content.unlisted().isEmpty()) {
            causes.add("Cannot list %s: %s."
                    .formatted(
                            Text.some(content.unlisted().stream()
                                    .map(Content.Unlisted::resource)
                                    .toList()),
                            content.unlisted().get(0).message()));
        }
        List<RemainingObject> running = content.where(RemainingObject::running);
        if (!running.isEmpty()) {
            causes.add(("Waiting for %s to stop, before anything else is deleted."
                            + " If a pod's node is down, force-delete the pod.")
                    .formatted(names(running)));
        }
        byFinalizer(content)
                .forEach((finalizer, held) -> causes.add(("The finalizer %s holds %s. Let its controller finish,"
                                + " or name it in removeFinalizers if that is gone for good.")
                        .formatted(finalizer, names(held))));
        List<RemainingObject> free = content.where(each -> each.goesWithout(List.of()));
        if (!free.isEmpty()) {
            causes.add("Still to be deleted: " + names(free) + ".");
        }
        return causes;
    }

    private static Map<String, List<RemainingObject>> byFinalizer(Content content) {
        return content.objects().stream()
                .flatMap(object -> object.meta().finalizers().stream().map(finalizer -> Map.entry(finalizer, object)))
                .collect(groupingBy(Map.Entry::getKey, TreeMap::new, mapping(Map.Entry::getValue, toList())));
    }

    private static String names(List<RemainingObject> objects) {
        return Text.some(objects.stream()
                .map(each -> each.resource() + "/" + each.meta().name())
                .toList());
    }
}
