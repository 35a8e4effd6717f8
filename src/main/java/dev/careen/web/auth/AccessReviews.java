package dev.careen.web.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Digests;
import dev.careen.util.Json;
import dev.careen.web.problem.Problems;
import dev.careen.web.request.WebSettings;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponseException;
import tools.jackson.databind.JsonNode;

/** Asks the API server, with the caller's own token, who they are and what they may do. Careen needs no right for it. */
@Component
public final class AccessReviews {
    private static final Resource IDENTITY =
            new Resource("authentication.k8s.io", "v1", "selfsubjectreviews", "SelfSubjectReview");

    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration KEEP_YES = Duration.ofSeconds(25);
    /** Short, so that a right just granted works at once. */
    private static final Duration KEEP_NO = Duration.ofSeconds(1);

    private record Question(String digest, Permission permission) {}

    private final Connection connection;
    private final Semaphore newTokens;
    /** By the token's digest; the name of a rejected token is empty. */
    private final Cache<String, String> names = cache(name -> !name.isEmpty());

    private final Cache<Question, Boolean> answers = cache(allowed -> allowed);
    private final Cache<String, Boolean> onceValid =
            Caffeine.newBuilder().maximumSize(10_000).build();
    private final Cache<Question, Boolean> lastUrlGrants =
            Caffeine.newBuilder().maximumSize(100).build();

    AccessReviews(Connection connection, WebSettings settings) {
        this.connection = connection;
        this.newTokens = new Semaphore(settings.limits().maxNewTokens());
    }

    Caller callerWith(String token) {
        KubeApi api = connection.asCaller(token);
        String digest = Digests.sha256(token);
        String name = names.get(digest, any -> identify(digest, api));
        if (name.isEmpty()) {
            throw Problems.unauthenticated("The API server does not accept this token");
        }
        return new Caller(
                name, api, permission -> answers.get(new Question(digest, permission), any -> allows(api, permission)));
    }

    /** With {@code careen.auth=none} everyone is the service. */
    Caller service() {
        KubeApi api = connection.asService();
        return new Caller(names.get("", any -> nameOf(api)), api, permission -> true);
    }

    /** A grant outlasts an outage of the API server, which is when metrics are needed most. */
    void requireUrl(String token, String url) {
        var question = new Question(Digests.sha256(token), Permission.toGet(url));
        try {
            callerWith(token).require(question.permission());
            lastUrlGrants.put(question, true);
        } catch (ErrorResponseException refused) {
            lastUrlGrants.invalidate(question);
            throw refused;
        } catch (ApiFailure failure) {
            if (!failure.isTransient() || lastUrlGrants.getIfPresent(question) == null) {
                throw failure;
            }
        }
    }

    /** New tokens share a few slots, so that many bad tokens delay no caller who is already known. */
    private String identify(String digest, KubeApi api) {
        boolean isNew = onceValid.getIfPresent(digest) == null;
        if (isNew && !newTokens.tryAcquire()) {
            throw Problems.busy("Too many new tokens are being checked. Try again shortly.");
        }
        try {
            String name = nameOf(api);
            onceValid.put(digest, true);
            return name;
        } catch (ApiFailure failure) {
            if (failure.status() != 401) {
                throw failure;
            }
            onceValid.invalidate(digest);
            return "";
        } finally {
            newTokens.release(isNew ? 1 : 0);
        }
    }

    private static String nameOf(KubeApi api) {
        return Json.text(api.within(DEADLINE)
                .create(IDENTITY.all(), IDENTITY.newObject())
                .at("/status/userInfo/username"));
    }

    private static boolean allows(KubeApi api, Permission permission) {
        JsonNode review = api.within(DEADLINE)
                .create(
                        Resource.ACCESS_REVIEWS.all(),
                        Resource.ACCESS_REVIEWS.newObject().set("spec", permission.toReviewSpec()));
        return Json.flag(review.path("status"), "allowed");
    }

    private static <K, V> Cache<K, V> cache(Predicate<V> isYes) {
        // Roomy from the start: a review holds its bucket of the hash table while it waits for the answer.
        return Caffeine.newBuilder()
                .initialCapacity(4096)
                .maximumSize(10_000)
                .expireAfter(Expiry.<K, V>creating((key, value) -> isYes.test(value) ? KEEP_YES : KEEP_NO))
                .build();
    }
}
