package dev.careen.job;

import static dev.careen.sandbox.Support.waitFor;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.job.model.Job;
import dev.careen.job.model.JobPod;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.Marks;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@NeedsControlPlane
class JobsTest {
    private static final String SUCCEEDS = "template: {metadata: {annotations: {sandbox/phase: Succeeded}}}";
    private static RunningCareen careen;

    private final Batch batch = new Batch();
    private final Fixture fixture = batch.fixture;
    private final Kube kube = fixture.kube();

    @BeforeAll
    static void start() {
        careen = RunningCareen.on(Sandbox.shared())
                .with("--careen.jobs.enabled=true", "--careen.jobs.backoff=10m")
                .start();
    }

    @AfterAll
    static void stop() {
        careen.close();
    }

    @AfterEach
    void clear() {
        batch.close();
    }

    @Test
    void endsAsTheBuiltInControllerDoes() {
        Map<String, String> specs = Map.of(
                "many",
                "completions: 7, parallelism: 3, " + SUCCEEDS,
                "indexed",
                "completions: 4, parallelism: 2, completionMode: Indexed, " + SUCCEEDS,
                "fails",
                "backoffLimit: 0, template: {metadata: {annotations: {sandbox/phase: Failed}}}",
                "late",
                "activeDeadlineSeconds: 3");
        specs.forEach((name, spec) -> {
            batch.create(name + "-ours", spec);
            batch.create(name + "-theirs", spec + ", managedBy: null");
        });

        specs.keySet().forEach(name -> {
            String end = specs.get(name).contains("Succeeded") ? "Complete" : "Failed";
            assertThat(outcome(batch.awaitCondition(name + "-ours", end)))
                    .as(name)
                    .isEqualTo(outcome(batch.awaitCondition(name + "-theirs", end)));
        });
        assertThat(identities("indexed-ours"))
                .isEqualTo(identities("indexed-theirs"))
                .hasSize(4);
        assertThat(shown())
                .containsExactly(
                        "fails-ours FAILED", "indexed-ours COMPLETE", "late-ours FAILED", "many-ours COMPLETE");
    }

    @Test
    void suspendsAndScalesWithoutCountingThePodsItRemoves() {
        batch.create("work", "parallelism: 3, backoffLimit: 0");
        batch.awaitRunning("work", 3);

        kube.patch(fixture.path("jobs/work"), "spec: {suspend: true}");
        assertThat(batch.awaitCondition("work", "Suspended").has("startTime")).isFalse();
        waitFor("its pods to go", () -> fixture.pods().isEmpty());
        kube.patch(fixture.path("jobs/work"), "spec: {suspend: false}");
        batch.awaitRunning("work", 3);
        kube.patch(fixture.path("jobs/work"), "spec: {parallelism: 1}");
        fixture.finish(batch.awaitRunning("work", 1).get(0), 0);

        assertThat(outcome(batch.awaitCondition("work", "Complete")))
                .contains("succeeded=1", "failed=0", "Suspended=False/JobResumed");
    }

    @Test
    void aPodLostToAMaintenanceIsNoFailure() {
        batch.create("work", "backoffLimit: 0, template: {metadata: {annotations: {sandbox/stop-after: '0.5'}}}");
        String node = Pods.node(batch.awaitRunning("work", 1).get(0));

        JsonNode drain = RunningCareen.shared()
                .post("maintenances?wait=120s", Map.of("nodes", List.of(node)))
                .ok();
        assertThat(drain.path("phase").asString()).isEqualTo("Drained");
        assertThat(batch.awaitEvent("LostToMaintenance"))
                .contains(drain.path("name").asString());
        JsonNode replacement = batch.awaitRunning("work", 1).get(0);
        assertThat(Pods.node(replacement)).isNotEqualTo(node);

        fixture.finish(replacement, 0);
        assertThat(outcome(batch.awaitCondition("work", "Complete"))).contains("succeeded=1", "failed=0");
    }

    @Test
    void watchesNothingWhileItIsOff() {
        ClusterView off = RunningCareen.shared().bean(ClusterView.class);

        assertThat(List.of(Job.KIND, JobPod.KIND))
                .allMatch(careen.bean(ClusterView.class)::isSettled)
                .noneMatch(off::isSettled);
    }

    @Test
    void aPodDeletedByAnyoneElseIsAFailure() {
        batch.create("work", "backoffLimit: 0");
        kube.delete(Pods.path(batch.awaitRunning("work", 1).get(0)));

        assertThat(outcome(batch.awaitCondition("work", "Failed")))
                .contains("failed=1", "Failed=True/BackoffLimitExceeded");
        assertThat(batch.awaitEvent("BackoffLimitExceeded")).contains("backoff limit");
    }

    @Test
    void followsPoliciesAsTheBuiltInControllerDoes() {
        String indexed = "completionMode: Indexed, completions: 2, parallelism: 2, ";
        String exits = "template: {metadata: {annotations: {sandbox/phase: Failed, sandbox/exit-code: '42'}}}";
        String on42 = "podFailurePolicy: {rules: [{action: %s, onExitCodes: {operator: In, values: [42]}}]}, " + exits;
        Map<String, String> specs = Map.of(
                "fail-job", on42.formatted("FailJob"),
                "fail-index", indexed + "backoffLimitPerIndex: 3, " + on42.formatted("FailIndex"),
                "too-many",
                        "completionMode: Indexed, completions: 3, backoffLimitPerIndex: 0, maxFailedIndexes: 1, "
                                + exits,
                "leader", indexed + "successPolicy: {rules: [{succeededCount: 1}]}");
        specs.forEach((name, spec) -> {
            batch.create(name + "-ours", spec);
            batch.create(name + "-theirs", spec + ", managedBy: null");
        });
        for (String job : List.of("leader-ours", "leader-theirs")) {
            batch.awaitRunning(job, 2).stream()
                    .filter(pod -> pod.at("/metadata/labels")
                            .path(JobPod.INDEX)
                            .asString()
                            .equals("0"))
                    .forEach(pod -> fixture.finish(pod, 0));
        }

        specs.keySet().forEach(name -> {
            String end = name.equals("leader") ? "Complete" : "Failed";
            assertThat(outcome(batch.awaitCondition(name + "-ours", end)))
                    .as(name)
                    .isEqualTo(outcome(batch.awaitCondition(name + "-theirs", end)));
        });
    }

    @Test
    void reportsRefusedPodsAndCarriesOnOnceTheyAreAdmitted() {
        fixture.quota("none", "hard: {pods: 0}");
        batch.create("work", SUCCEEDS);
        assertThat(batch.awaitEvent("FailedCreate")).contains("exceeded quota");

        kube.delete(fixture.path("resourcequotas/none"));
        assertThat(outcome(batch.awaitCondition("work", "Complete"))).contains("succeeded=1");
    }

    @Test
    void letsGoOfThePodsOfADeletedJob() {
        batch.create("work", "parallelism: 2");
        batch.awaitRunning("work", 2);
        kube.delete(fixture.path("jobs/work?propagationPolicy=Background"));

        waitFor("its pods to go", () -> fixture.pods().isEmpty());
        waitFor("the Job to be forgotten", () -> shown().isEmpty());
    }

    @Test
    void leavesAloneABuiltInJobThatCopiesItsLabel() {
        batch.create("copy", "managedBy: null, template: {metadata: {labels: {careen.dev/job-uid: copied}}}");
        batch.awaitRunning("copy", 1);
        batch.create("later", SUCCEEDS);
        batch.awaitCondition("later", "Complete");

        assertThat(fixture.pods("copy").get(0).at("/metadata/finalizers/0").asString())
                .isEqualTo(Marks.JOB_TRACKING);
    }

    @Test
    void theStatusRoutesNeedListAndSayWhatIsOff() {
        for (String route : List.of("jobs", "routes", "load-balancers")) {
            assertThat(careen.request("GET", route).token(Sandbox.BOB).send().status())
                    .as(route)
                    .isEqualTo(403);
            assertThat(careen.get(route).ok().path("enabled").asBoolean())
                    .as(route)
                    .isEqualTo(route.equals("jobs"));
        }
    }

    private List<String> shown() {
        return careen.get("jobs").items().stream()
                .filter(job -> job.path("namespace").asString().equals(fixture.namespace()))
                .map(job ->
                        job.path("name").asString() + " " + job.path("state").asString())
                .toList();
    }

    private static Set<String> outcome(JsonNode status) {
        Set<String> facts = new TreeSet<>();
        Stream.of("succeeded", "failed", "active", "completedIndexes", "failedIndexes")
                .forEach(field -> facts.add(field + "=" + status.path(field).asString("0")));
        status.path("conditions")
                .forEach(each -> facts.add("%s=%s/%s"
                        .formatted(
                                each.path("type").asString(),
                                each.path("status").asString(),
                                each.path("reason").asString())));
        return facts;
    }

    /** How each pod learns its index, without the name of its Job. */
    private Set<String> identities(String job) {
        return fixture.pods(job).stream()
                .map(pod -> List.of(
                                pod.at("/metadata/generateName"),
                                pod.at("/metadata/labels").path(JobPod.INDEX),
                                pod.at("/spec/hostname"),
                                pod.at("/spec/containers/0/env"))
                        .toString()
                        .replace(job, ""))
                .collect(toSet());
    }
}
