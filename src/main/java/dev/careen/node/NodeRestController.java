package dev.careen.node;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.NodeSelection;
import dev.careen.node.Cordons.Change;
import dev.careen.util.InvalidInput;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Nodes")
class NodeRestController {
    record CordonReason(
            @Schema(example = "disk swap") @Nullable String reason) {}

    @Schema(example = "{\"labelSelector\": \"kubernetes.io/hostname=node-6\", \"reason\": \"disk swap\"}")
    record CordonRequest(
            @Nullable List<@Nullable String> nodes,
            @Nullable String labelSelector,
            @Nullable String reason) {
        NodeSelection selection() {
            return NodeSelection.of(nodes, labelSelector);
        }
    }

    private final ClusterView view;
    private final Cordons cordons;

    NodeRestController(ClusterView view, Cordons cordons) {
        this.view = view;
        this.cordons = cordons;
        view.require(Node.KIND);
    }

    @GetMapping("/nodes")
    @Operation(summary = "List the nodes, with who cordoned which and why")
    Page<NodeInfo> listNodes(
            Caller caller, @RequestParam(required = false) @Nullable String labelSelector, Paging paging) {
        caller.require("list", Resource.NODES);
        Selector selector = InvalidInput.parse("labelSelector", requireNonNullElse(labelSelector, ""), Selector::parse);
        Stream<Node> nodes = view.current().known(Node.KIND).all().stream();
        return paging.page(nodes.filter(node -> selector.matches(node.meta().labels())), Node::name, NodeInfo::of);
    }

    @GetMapping("/nodes/{name}")
    @Operation(summary = "Show a node")
    NodeInfo getNode(Caller caller, @PathVariable @Parameter(example = "node-1") String name) {
        caller.require("list", Resource.NODES);
        return NodeInfo.of(NodeSelection.named(name, view.current().known(Node.KIND)));
    }

    @PostMapping("/nodes/{name}/cordon")
    @Operation(summary = "Stop new pods from landing on a node")
    NodeInfo cordonNode(
            Caller caller,
            @PathVariable @Parameter(example = "node-6") String name,
            @RequestBody(required = false) @Nullable CordonReason body,
            @RequestParam(defaultValue = "false") boolean dryRun) {
        return cordons.apply(new Change(caller, true, body == null ? null : body.reason(), dryRun), name);
    }

    @PostMapping("/nodes/{name}/uncordon")
    @Operation(summary = "Let pods land on a node again", description = "409 while a maintenance holds it.")
    NodeInfo uncordonNode(
            Caller caller,
            @PathVariable @Parameter(example = "node-6") String name,
            @RequestBody(required = false) @Nullable CordonReason body,
            @RequestParam(defaultValue = "false") boolean dryRun) {
        return cordons.apply(new Change(caller, false, body == null ? null : body.reason(), dryRun), name);
    }

    @PostMapping("/cordon")
    @Operation(summary = "Cordon several nodes", description = "A node that failed has `error`.")
    Page<NodeInfo> cordonNodes(
            Caller caller, @RequestBody CordonRequest body, @RequestParam(defaultValue = "false") boolean dryRun) {
        return Page.of(cordons.apply(new Change(caller, true, body.reason(), dryRun), body.selection()));
    }

    @PostMapping("/uncordon")
    @Operation(summary = "Uncordon several nodes", description = "A node that failed has `error`.")
    Page<NodeInfo> uncordonNodes(
            Caller caller, @RequestBody CordonRequest body, @RequestParam(defaultValue = "false") boolean dryRun) {
        return Page.of(cordons.apply(new Change(caller, false, body.reason(), dryRun), body.selection()));
    }
}
