package dev.careen.quota.replenish;

import static dev.careen.quota.TestNamespace.NOW;
import static dev.careen.quota.TestNamespace.amounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.quota.model.ResourceQuota;
import dev.careen.sandbox.Json;
import org.junit.jupiter.api.Test;

class ReservationsTest {
    private final Reservations reservations = new Reservations(quota(1, 5));

    @Test
    void whatAdmissionJustChargedIsKeptUntilItsObjectHasHadTimeToAppear() {
        ResourceQuota charged = quota(2, 7);

        assertThat(reservations.kept(charged, amounts("pods: 5"), NOW)).isEqualTo(amounts("pods: 7"));
        assertThat(reservations.kept(charged, amounts("pods: 6"), NOW)).isEqualTo(amounts("pods: 7"));
        assertThat(reservations.kept(charged, amounts("pods: 6"), NOW.plus(Reservations.HELD)))
                .isEqualTo(amounts("pods: 6"));
    }

    @Test
    void deletionsAreReleasedEvenWhileAdmissionIsBusy() {
        assertThat(reservations.kept(quota(2, 6), amounts("pods: 1"), NOW)).isEqualTo(amounts("pods: 2"));
    }

    @Test
    void careensOwnWriteReservesNothing() {
        reservations.writing(amounts("pods: 9"));

        assertThat(reservations.kept(quota(2, 9), amounts("pods: 8"), NOW)).isEqualTo(amounts("pods: 8"));
    }

    @Test
    void aVersionThatComesLateIsNotTakenForARise() {
        reservations.saw(quota(3, 2), NOW);
        reservations.saw(quota(1, 5), NOW);

        assertThat(reservations.kept(quota(3, 2), amounts("pods: 1"), NOW)).isEqualTo(amounts("pods: 1"));
    }

    private static ResourceQuota quota(int version, int pods) {
        return ResourceQuota.from(
                Json.of("{metadata: {resourceVersion: '%d'}, status: {used: {pods: %d}}}".formatted(version, pods)));
    }
}
