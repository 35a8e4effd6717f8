package dev.careen.kube.client.auth;

import dev.careen.util.Json;
import dev.careen.util.StartupFailure;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The current context of several kubeconfig files, merged as kubectl does: the first to set a name wins. */
public record KubeconfigContext(Path file, ObjectNode cluster, ObjectNode user, String namespace) {
    private static final List<String> PATH_FIELDS =
            List.of("certificate-authority", "client-certificate", "client-key", "tokenFile");

    static KubeconfigContext merge(List<Path> files) {
        Map<Path, JsonNode> documents = new LinkedHashMap<>();
        files.forEach(file -> documents.put(file.toAbsolutePath(), read(file)));
        String current = documents.values().stream()
                .map(document -> Json.text(document, "current-context"))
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
        try (InputStream in = Files.newInputStream(file)) {
            Object document = new Yaml(new SafeConstructor(new LoaderOptions())).load(in);
            if (document != null && !(document instanceof Map)) {
                throw new StartupFailure("kubeconfig " + file + " is not a YAML mapping");
            }
            return document == null ? Json.object() : Json.tree(document);
        } catch (MarkedYAMLException malformed) {
            // The parser's own message quotes the line, which may hold a credential.
            throw new StartupFailure("kubeconfig " + file + " is not valid YAML at line "
                    + (malformed.getProblemMark().getLine() + 1));
        } catch (IOException | YAMLException unreadable) {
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
