package dev.careen.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Marks;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The chart confines the service's rights to create pods and to set their owners, as a real API server applies it. */
@NeedsControlPlane
class ProbePolicyTest {
    private static final String POD =
            "{metadata: {generateName: probe-}, spec: {containers: [{name: main, image: sandbox.invalid/app}]}}";
    private static final String OWNED_BY =
            "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: %s, controller: true}]}";

    @Test
    void theServiceCreatesPodsOnlyAsDryRunsAndGivesASurgedPodOnlyItsOwnOwner() throws IOException {
        try (var chart = new Installation(Sandbox.options().apiServerOnly())) {
            chart.apply("features: {probes: {enabled: true}}");
            Kube service = chart.kube.as(chart.token());
            Fixture shop = chart.sandbox.fixture("shop");
            shop.pod("surged")
                    .annotation(Marks.SURGE, "{\"owner\":{\"uid\":\"its-own\"}}")
                    .submit();
            String surged = shop.path("pods/surged?dryRun=All");

            Support.waitFor(
                    "the policy on dry runs",
                    () -> service.call("POST", shop.path("pods"), POD).text().contains("only as a dry run"));
            Support.waitFor(
                    "the policy on pods",
                    () -> service.call("PATCH", surged, OWNED_BY.formatted("another"))
                            .text()
                            .contains("may not change a pod's owners"));

            assertThat(service.call("POST", shop.path("pods?dryRun=All"), POD).status())
                    .isEqualTo(201);
            assertThat(service.call("PATCH", surged, OWNED_BY.formatted("its-own"))
                            .status())
                    .isEqualTo(200);
            assertThat(service.call(
                                    "POST",
                                    shop.path("pods/surged/eviction"),
                                    "{apiVersion: policy/v1, kind: Eviction, metadata: {name: surged}}")
                            .status())
                    .isEqualTo(201);
            assertThat(service.call("GET", "/api/v1/secrets", null).status()).isEqualTo(403);
        }
    }
}
