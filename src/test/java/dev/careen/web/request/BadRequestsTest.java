package dev.careen.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.RunningCareen;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@NeedsControlPlane
class BadRequestsTest {
    private final RunningCareen careen = RunningCareen.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POST   | cordon                      | {}                                          | 400 | nodes
            POST   | cordon                      | ``                                          | 400 | body
            POST   | cordon                      | {                                           | 400 | body
            POST   | cordon                      | [1]                                         | 400 | body
            POST   | cordon                      | {"nodes": []}                               | 400 | nodes
            POST   | cordon                      | {"nodes": "a"}                              | 400 | nodes: must be a list
            POST   | cordon                      | {"nodes": [null]}                           | 400 | nodes[0]
            POST   | cordon                      | {"nodes": ["../pods"]}                      | 400 | nodes[0]
            POST   | cordon                      | {"nodes": ["a"], "nodes": ["b"]}            | 400 | nodes
            POST   | cordon                      | {"nodes": ["a"], "labelSelector": "b"}      | 400 | exactly one
            POST   | cordon                      | {"labelSelector": " "}                      | 400 | labelSelector
            POST   | cordon                      | {"nodes": ["a"], "dryRun": true}            | 400 | dryRun: is not a known field
            POST   | nodes/a/cordon?dry_run=true | ``                                          | 400 | dry_run
            POST   | nodes/a/cordon?dryRun=      | ``                                          | 400 | dryRun
            POST   | nodes/a/cordon?dryRun=maybe | ``                                          | 400 | dryRun: must be true or false
            POST   | nodes/A_B/cordon            | ``                                          | 400 | name
            POST   | nodes/absent/cordon         | ``                                          | 404 | absent
            DELETE | maintenances/m              | {"dryRun": true}                            | 400 | body
            DELETE | maintenances/absent         | ``                                          | 404 | absent
            GET    | nodes?limit=5001            | ``                                          | 400 | limit
            GET    | nodes?continue=x            | ``                                          | 400 | continue
            GET    | maintenances/m?wait=5       | ``                                          | 400 | wait
            GET    | maintenances/absent/events  | ``                                          | 404 | absent
            GET    | nowhere                     | ``                                          | 404 | no such route
            PUT    | nodes                       | ``                                          | 405 | PUT
            POST   | maintenances                | {"nodes": ["absent"]}                       | 404 | absent
            POST   | maintenances                | {"labelSelector": "no=match"}               | 404 | matches no node
            POST   | plans                       | {"nodes": ["a"], "name": "No"}              | 400 | name
            POST   | plans                       | {"nodes": ["a"], "accept": ["ALL"]}         | 400 | accept[0]: must be one of
            POST   | plans                       | {"nodes": ["a"], "accept": [1]}             | 400 | accept[0]
            POST   | plans                       | {"nodes": ["a"], "surge": "no"}             | 400 | surge
            POST   | plans                       | {"nodes": ["a"], "timeout": 30}             | 400 | timeout
            POST   | plans                       | {"nodes": ["a"], "onFailure": "Retry"}      | 400 | onFailure
            POST   | plans                       | {"nodes": ["a"], "maxUnavailable": 0}       | 400 | maxUnavailable
            POST   | plans                       | {"nodes": ["a"], "maxUnavailable": "101%"}  | 400 | maxUnavailable
            POST   | plans                       | {"nodes": ["a"], "gracePeriodSeconds": 1.5} | 400 | gracePeriodSeconds
            POST   | plans                       | {"nodes": ["a"], "window": {"from": "1"}}   | 400 | window.from
            POST   | plans                       | {"nodes": ["a"], "window": {"timeZone": "Mars"}} | 400 | window.timeZone
            """)
    void areRefusedWithTheCause(String method, String path, String body, int status, String detail) {
        Reply reply = careen.request(method, path)
                .body("application/json", body.getBytes(UTF_8))
                .send();

        assertThat(reply.status()).as(reply.text()).isEqualTo(status);
        assertThat(reply.header("Content-Type")).startsWith("application/problem+json");
        assertThat(reply.json().path("code").asString()).matches("[A-Z_]+");
        assertThat(reply.json().path("detail").asString()).contains(detail);
    }

    @Test
    void aBodyOverTheLimitIs413() {
        assertThat(careen.request("POST", "plans")
                        .body("application/json", new byte[1024 * 1024 + 1])
                        .send()
                        .status())
                .isEqualTo(413);
    }

    @Test
    void curlsDefaultContentTypeIsNotTakenForAForm() {
        byte[] body = "{\"labelSelector\": \"no=match\"}".getBytes(UTF_8);

        assertThat(careen.request("POST", "cordon")
                        .body("application/x-www-form-urlencoded", body)
                        .send()
                        .items())
                .isEmpty();
    }
}
