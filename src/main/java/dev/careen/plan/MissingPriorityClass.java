package dev.careen.plan;

import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.view.Table;
import java.util.stream.Stream;

/** A running pod survives the deletion of its priority class, but admission refuses a new one. */
final class MissingPriorityClass implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Table<PriorityClass> classes = batch.cluster().of(PriorityClass.KIND);
        return move.replacement().stream()
                .map(next -> next.pod().spec().priorityClassName())
                .filter(name -> !name.isEmpty()
                        && classes.isKnown()
                        && classes.find(name).isEmpty())
                .map(name -> move.finding(
                        Code.PRIORITY_CLASS_MISSING,
                        move.subject() + " names the PriorityClass " + name
                                + ", which does not exist, so its new pods are refused.",
                        "Create the PriorityClass " + name + ", or change the template."));
    }
}
