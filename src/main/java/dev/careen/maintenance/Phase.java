package dev.careen.maintenance;

import io.swagger.v3.oas.annotations.media.Schema;

/** How a maintenance stands. */
@Schema(name = "MaintenancePhase", enumAsRef = true)
enum Phase {
    Running,
    /** Every node that is out is drained, and no other can start until one is released. */
    Drained,
    Completed,
    Failed
}
