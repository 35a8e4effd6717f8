package dev.careen.plan.web;

import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.PlanText;
import dev.careen.plan.result.Severity;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.service.Planners;
import dev.careen.plan.simulation.Planner;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.spec.DrainSpec;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import dev.careen.web.request.PlainText;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Plans")
class PlanRestController {
    record Drainability(
            String name,
            Verdict verdict,

            @Schema(description = "Its blockers and warnings")
            List<FindingCode> codes) {}

    private static final String AS_TEXT = "`Accept: text/plain` gives a plan for the terminal.";

    private final Planners planners;

    PlanRestController(Planners planners) {
        this.planners = planners;
    }

    @PostMapping("/plans")
    @Operation(summary = "Say what a maintenance would do and break; changes nothing", description = AS_TEXT)
    @ApiResponse(
            responseCode = "200",
            description = "The plan",
            content = @Content(schema = @Schema(implementation = Plan.class)))
    ResponseEntity<Object> createPlan(Caller caller, @RequestBody DrainSpec body, HttpServletRequest request) {
        requireReader(caller);
        DrainOptions options = DrainOptions.of(body);
        return answer(planners.current().plan(options), request);
    }

    @GetMapping("/nodes/{name}/plan")
    @Operation(summary = "Plan the drain of one node, with the defaults", description = AS_TEXT)
    @ApiResponse(
            responseCode = "200",
            description = "The plan",
            content = @Content(schema = @Schema(implementation = Plan.class)))
    ResponseEntity<Object> planNode(
            Caller caller, @PathVariable @Parameter(example = "node-2") String name, HttpServletRequest request) {
        requireReader(caller);
        return answer(planners.current().planAlone(name), request);
    }

    @GetMapping("/drainability")
    @Operation(summary = "Give every node's verdict, as if it alone were drained")
    Page<Drainability> listDrainability(Caller caller, Paging paging) {
        requireReader(caller);
        Planner planner = planners.current();
        return paging.page(planner.cluster().known(Node.KIND).all().stream(), Node::name, node -> {
            Plan plan = planner.planAlone(node.name());
            Stream<Finding> alarms = plan.findings().stream().filter(finding -> finding.severity() != Severity.INFO);
            return new Drainability(
                    node.name(),
                    plan.verdict(),
                    alarms.map(Finding::code).distinct().toList());
        });
    }

    /** Whoever may create a maintenance is shown the same findings when it is refused. */
    private static void requireReader(Caller caller) {
        if (!caller.may("create", Resource.MAINTENANCES)) {
            caller.require("list", Resource.PODS);
        }
    }

    private static ResponseEntity<Object> answer(Plan plan, HttpServletRequest request) {
        return PlainText.isPreferredBy(request)
                ? ResponseEntity.ok().contentType(PlainText.TYPE).body(PlanText.of(plan))
                : ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(plan);
    }
}
