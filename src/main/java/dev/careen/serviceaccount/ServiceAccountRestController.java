package dev.careen.serviceaccount;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Both routes read the cluster live, with the caller's token, so the service needs no right to accounts for them. */
@RestController
@RequestMapping("/api/v1/service-accounts")
@Tag(name = "Housekeeping")
class ServiceAccountRestController {
    enum State {
        MISSING,
        CREATED,
        FAILED
    }

    @Schema(name = "DeclaredAccount")
    record AccountInfo(
            String namespace,
            String name,
            State state,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "Why it failed") @Nullable
            String error) {
        static AccountInfo of(Account account, State state, @Nullable String error) {
            return new AccountInfo(account.namespace(), account.name(), state, error);
        }
    }

    private final List<String> declared;
    private final ParallelCalls parallel;

    ServiceAccountRestController(ServiceAccountSettings settings, ParallelCalls parallel) {
        this.declared = settings.names();
        this.parallel = parallel;
    }

    @GetMapping
    @Operation(summary = "List the declared service accounts that active namespaces lack")
    Page<AccountInfo> listMissingServiceAccounts(Caller caller, Paging paging) {
        return paging.page(
                missing(caller.api()).stream(),
                Account::sortKey,
                account -> AccountInfo.of(account, State.MISSING, null));
    }

    @PostMapping("/ensure")
    @Operation(summary = "Create the declared service accounts that active namespaces lack")
    Page<AccountInfo> ensureServiceAccounts(Caller caller, @RequestParam(defaultValue = "false") boolean dryRun) {
        KubeApi api = caller.api().dryRun(dryRun);
        List<Account> missing = missing(api);
        Queue<ApiFailure> failures = new ConcurrentLinkedQueue<>();
        List<Optional<AccountInfo>> outcomes = parallel.map(missing, account -> {
            try {
                return account.create(api).map(created -> AccountInfo.of(account, State.CREATED, null));
            } catch (ApiFailure failure) {
                failures.add(failure);
                return Optional.of(AccountInfo.of(account, State.FAILED, failure.getMessage()));
            }
        });
        if (!missing.isEmpty() && failures.size() == missing.size()) {
            throw failures.remove();
        }
        return Page.of(outcomes.stream().flatMap(Optional::stream).toList());
    }

    private List<Account> missing(KubeApi api) {
        List<Namespace> namespaces = new ArrayList<>();
        api.list(Resource.NAMESPACES.all(), json -> namespaces.add(Namespace.KIND.decode(json)));
        Set<String> present = new HashSet<>();
        for (String name : declared) {
            api.list(
                    Account.RESOURCE.all().with("fieldSelector", "metadata.name=" + name),
                    true,
                    json -> present.add(ObjectMeta.from(json).key()));
        }
        return namespaces.stream()
                .flatMap(namespace -> Account.missingIn(namespace, declared, present::contains))
                .sorted(comparing(Account::sortKey))
                .toList();
    }
}
