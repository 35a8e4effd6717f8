package dev.careen.drain.scheduler;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.careen.drain.scheduler.filter.Filter;
import dev.careen.drain.scheduler.filter.PodTopologySpread;
import dev.careen.drain.scheduler.filter.VolumeFilters;
import dev.careen.drain.scheduler.resources.NodeResources;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.model.pod.TopologySpreadConstraint;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Places the arrivals of one batch that provably fit in any order, without a simulated cluster to write them into. A spread
 * always allows its emptiest domain, so a pod with one is sure to fit if it is sure to find room in each domain.
 */
public final class SurePlacement {
    /** A node, with the arrivals that it has been given. */
    private static final class Landing {
        private final List<Arrivals.Group> groups = new ArrayList<>();
        private ResourceRequests taken = ResourceRequests.NONE;
        private int volumes;

        void add(Arrivals.Group group) {
            groups.add(group);
            taken = taken.plus(group.requests);
            volumes += group.volumes;
        }

        /** For a node that would take the group's pods without these arrivals. Room is not considered. */
        boolean stillTakes(Arrivals.Group group, Node node, Snapshot cluster) {
            return Collections.disjoint(group.rivals, groups)
                    && (volumes == 0
                            || group.volumes == 0
                            || volumes + group.volumes <= VolumeFilters.spareAttachments(node, cluster));
        }
    }

    /** The nodes of one domain among which the pods of a group are sure to find a place. */
    private static final class Domain {
        private final List<Vacancies.Vacancy> choices = new ArrayList<>();
        private int peers;
        private int next;
    }

    /** A pod without a spread has one domain. */
    private record Options(List<Domain> domains, List<String> witnesses, int choices) {}

    private final Vacancies vacancies;
    private final Scheduler scheduler;
    private final Arrivals arrivals;
    private final Map<Arrivals.Group, Optional<Options>> options = new HashMap<>();
    private final Map<String, Landing> landings = new HashMap<>();

    public SurePlacement(Vacancies vacancies, Scheduler scheduler, Arrivals arrivals) {
        this.vacancies = vacancies;
        this.scheduler = scheduler;
        this.arrivals = arrivals;
    }

    public boolean isSure(Pod pod) {
        return options.computeIfAbsent(groupOf(pod), this::prove).isPresent();
    }

    /** Counts an arrival that was placed in another way. */
    public void note(Pod pod, String node) {
        landingOn(node).add(groupOf(pod));
    }

    /** Gives a pod that {@link #isSure} the emptiest of the next few nodes that still take it, in its emptiest domain. */
    public SchedulingResult place(Pod pod) {
        Arrivals.Group group = groupOf(pod);
        Options all = requireNonNull(options.get(group)).orElseThrow();
        Domain among = Collections.min(all.domains(), comparingInt(domain -> domain.peers));
        ResourceRequests requests = group.requests;
        Vacancies.Vacancy best = null;
        double least = Double.MAX_VALUE;
        for (int i = 0, seen = 0; i < among.choices.size() && seen < Scheduler.FEWEST_CANDIDATES; i++) {
            Vacancies.Vacancy choice = among.choices.get(among.next++ % among.choices.size());
            Landing landing = landings.get(choice.node().name());
            NodeResources room = landing == null ? choice.room() : choice.room().with(landing.taken);
            if (room.lacking(requests) == null
                    && (landing == null || landing.stillTakes(group, choice.node(), vacancies.cluster()))) {
                double fullness = room.fullnessWith(requests) + (choice.lastResort() ? Float.MAX_EXPONENT : 0);
                seen += choice.lastResort() ? 0 : 1;
                if (fullness < least) {
                    least = fullness;
                    best = choice;
                }
            }
        }
        String node = requireNonNull(best).node().name();
        landingOn(node).add(group);
        among.peers += group.countsInItsSpread() ? 1 : 0;
        return new SchedulingResult(node, List.of(), "", false, false, all.choices(), all.witnesses());
    }

    private Optional<Options> prove(Arrivals.Group group) {
        Pod pod = group.model;
        // Where no node has room, that is found out once for all pods that ask for the same.
        if (!isSimple(pod) || !group.isBounded() || (!vacancies.hasSearchedFor(pod) && scheduler.fitsNowhere(pod))) {
            return Optional.empty();
        }
        List<Domain> domains = new ArrayList<>();
        List<String> witnesses = new ArrayList<>();
        int choices = 0;
        for (Vacancies.InDomain each : hasSettledSpread(pod) ? whereSpreadAllows(pod) : vacancies.searchesFor(pod)) {
            RoomProof proof = arrivals.proofWithinDomain(group);
            Domain domain = search(each.search(), proof);
            if (!proof.holds()) {
                return Optional.empty();
            }
            for (Node peer : each.peers()) {
                domain.peers += scheduler.isDraining(peer) ? 0 : 1;
            }
            domains.add(domain);
            witnesses.addAll(proof.witnesses());
            choices += domain.choices.size();
        }
        return domains.isEmpty() ? Optional.empty() : Optional.of(new Options(domains, witnesses, choices));
    }

    /**
     * A StatefulSet's member arrives only once its old pod is gone. If no other peer moves, the domains that its spread
     * allows are known, and room in one of them is enough. Its volume seldom reaches more than one.
     */
    private boolean hasSettledSpread(Pod pod) {
        List<TopologySpreadConstraint> spread = pod.spec().placement().spread();
        return !spread.isEmpty()
                && pod.isStatefulSetMember()
                && arrivals.proofFor(pod) != null
                && PodTopologySpread.peersOf(spread.get(0), pod, vacancies.cluster()).stream()
                        .allMatch(peer -> !scheduler.isDraining(peer.node())
                                || peer.pod().name().equals(pod.name()));
    }

    private List<Vacancies.InDomain> whereSpreadAllows(Pod member) {
        Snapshot without = vacancies.cluster().without(Pod.KIND, member.meta().key());
        Filter spread = PodTopologySpread.of(member, without, scheduler::isCordoned);
        return List.of(new Vacancies.InDomain(vacancies.searchAmong(member, spread), List.of()));
    }

    private Domain search(Vacancies.Search search, RoomProof proof) {
        var domain = new Domain();
        for (int i = 0; !proof.holds() || domain.choices.size() < Scheduler.FEWEST_CANDIDATES; i++) {
            Vacancies.Vacancy vacancy = search.get(i);
            if (vacancy == null) {
                break;
            }
            if (!scheduler.isDraining(vacancy.node())) {
                proof.add(vacancy.node(), vacancy.room(), vacancies.cluster());
                domain.choices.add(vacancy);
            }
        }
        return domain;
    }

    /** Whether only the pods on a node itself, and at most one spread, can close that node to the pod. */
    private boolean isSimple(Pod pod) {
        SchedulingConstraints rules = pod.spec().placement();
        return rules.avoidsOnlyByNode()
                && rules.affinity().isEmpty()
                && rules.spread().size() <= 1
                && pod.spec().storage().ephemeral().isEmpty()
                && !rules.tolerates(Taint.CORDON)
                && (pod.claims().isEmpty()
                        || pod.claims().stream()
                                .noneMatch(claim ->
                                        VolumeFilters.isForOnePod(pod.namespace(), claim, vacancies.cluster())));
    }

    private Arrivals.Group groupOf(Pod pod) {
        return requireNonNull(arrivals.groupOf(pod));
    }

    private Landing landingOn(String node) {
        return landings.computeIfAbsent(node, any -> new Landing());
    }
}
