package dev.careen.priority;

import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/priority-classes")
@Tag(name = "Priority classes")
class PriorityRestController {
    private final PriorityClasses classes;

    PriorityRestController(PriorityClasses classes) {
        this.classes = classes;
    }

    @GetMapping
    @Operation(summary = "List the priority classes, and how the declared ones stand")
    Page<PriorityClassInfo> listPriorityClasses(Caller caller, Paging paging) {
        caller.require("list", PriorityClass.KIND.resource());
        return paging.page(classes.describe(), PriorityClassInfo::name, info -> info);
    }

    @PostMapping("/bootstrap")
    @Operation(summary = "Create the declared classes that are missing")
    Page<Bootstrap.Result> bootstrapPriorityClasses(
            Caller caller, @RequestParam(defaultValue = "false") boolean dryRun) {
        caller.require("get", PriorityClass.KIND.resource());
        caller.require("create", PriorityClass.KIND.resource());
        return Page.of(classes.bootstrap(caller.api().dryRun(dryRun)));
    }
}
