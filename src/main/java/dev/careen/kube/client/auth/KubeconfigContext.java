package dev.careen.kube.client.auth;

import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import dev.careen.util.StartupFailure;
import dev.careen.util.yaml.Document;
import dev.careen.util.yaml.Documents;
import dev.careen.util.yaml.FileText;
import dev.careen.util.yaml.TypingSlips;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One context of several kubeconfig files, merged as kubectl does: the first to set a name wins. */
public record KubeconfigContext(Path file, ObjectNode cluster, ObjectNode user, String namespace) {
    private static final List<String> PATH_FIELDS =
            List.of("certificate-authority", "client-certificate", "client-key", "tokenFile");

    static KubeconfigContext merge(List<Path> files, String chosen) {
        Map<Path, JsonNode> documents = new LinkedHashMap<>();
        files.forEach(file -> documents.put(file.toAbsolutePath(), read(file)));
        String current = Stream.concat(
                        Stream.of(chosen),
                        documents.values().stream().map(document -> Json.text(document, "current-context")))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseThrow(() -> new StartupFailure("kubeconfig " + files + " sets no current-context"));
        ObjectNode context = entry(documents, "context", current);
        String user = Json.text(context, "user");
        return new KubeconfigContext(
                files.get(0).toAbsolutePath(),
                entry(documents, "cluster", Json.text(context, "cluster")),
                user.isEmpty() ? Json.object() : entry(documents, "user", user),
                Json.text(context, "namespace"));
    }

    /** The context in the client's own form, with or without its credentials. */
    KubeConfig forClient(boolean withUser) {
        JsonNode context = Json.object().put("cluster", "current").put("user", "current");
        KubeConfig config = new KubeConfig(
                only("context", context), only("cluster", cluster), only("user", withUser ? user : Json.object()));
        config.setContext("current");
        config.setFile(file.toFile());
        return config;
    }

    @SuppressWarnings("NonApiType") // KubeConfig takes nothing else.
    private static ArrayList<Object> only(String type, JsonNode value) {
        return new ArrayList<>(List.of(Map.of("name", "current", type, Json.MAPPER.convertValue(value, Map.class))));
    }

    private static JsonNode read(Path file) {
        String text = "";
        try {
            text = FileText.decode(Files.readAllBytes(file));
            JsonNode document = Documents.in(text).stream()
                    .map(Document::tree)
                    .filter(tree -> !tree.isNull())
                    .findFirst()
                    .orElseGet(Json::object);
            if (!document.isObject()) {
                throw new StartupFailure("kubeconfig " + file + " is not a YAML mapping");
            }
            return document;
        } catch (InvalidInput malformed) {
            // The parser's own words may quote a credential, so only the line is passed on.
            String fault = String.valueOf(malformed.getMessage())
                    .replaceFirst("^body: document \\d+ cannot be read (at line \\d+).*", "is not valid YAML $1")
                    .replaceFirst("^body: ", "");
            throw new StartupFailure("kubeconfig " + file + " " + fault
                    + TypingSlips.firstIn(text).map(slip -> ". " + slip).orElse(""));
        } catch (IOException unreadable) {
            throw new StartupFailure("kubeconfig " + file + " cannot be read: " + unreadable);
        }
    }

    private static ObjectNode entry(Map<Path, JsonNode> documents, String type, String name) {
        for (var document : documents.entrySet()) {
            for (JsonNode entry : document.getValue().path(type + "s")) {
                if (Json.text(entry, "name").equals(name)) {
                    ObjectNode found = entry.path(type) instanceof ObjectNode value ? value : Json.object();
                    return anchored(found, document.getKey());
                }
            }
        }
        throw new StartupFailure("kubeconfig " + documents.keySet() + " has no " + type + " \"" + name + "\"");
    }

    /** Paths are relative to the file that holds them, which the merge would forget. */
    private static ObjectNode anchored(ObjectNode entry, Path file) {
        for (String field : PATH_FIELDS) {
            if (!Json.text(entry, field).isEmpty()) {
                entry.put(field, file.resolveSibling(Json.text(entry, field)).toString());
            }
        }
        if (entry.path("exec") instanceof ObjectNode exec) {
            String command = Json.text(exec, "command");
            if (command.contains("/")) {
                exec.put("command", file.resolveSibling(command).toString());
            }
            ObjectNode info = Json.object()
                    .put("apiVersion", Json.text(exec, "apiVersion"))
                    .put("kind", "ExecCredential");
            info.putObject("spec").put("interactive", false);
            ArrayNode env = exec.path("env") instanceof ArrayNode given ? given : exec.putArray("env");
            env.addObject().put("name", "KUBERNETES_EXEC_INFO").put("value", info.toString());
        }
        return entry;
    }
}
