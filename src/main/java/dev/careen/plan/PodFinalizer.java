package dev.careen.plan;

import dev.careen.cluster.Text;
import dev.careen.cluster.model.Marks;
import java.util.List;
import java.util.stream.Stream;

/** A finalizer keeps an evicted pod on the node's books until its controller lets go. */
final class PodFinalizer implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.moves().stream().flatMap(move -> {
            List<String> finalizers = move.pod().meta().finalizers().stream()
                    .filter(name -> !name.equals(Marks.JOB_TRACKING))
                    .toList();
            if (finalizers.isEmpty()) {
                return Stream.empty();
            }
            return Stream.of(move.finding(
                    Code.POD_FINALIZER,
                    move.pod().ref() + " is not gone until its finalizer " + Text.some(finalizers) + " is removed.",
                    "Make sure that the controller behind the finalizer runs. Careen never removes one."));
        });
    }
}
