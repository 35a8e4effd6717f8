package dev.careen.util.yaml;

import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Careen's one YAML reader. It builds trees from a parser's events, as Jackson's reader knows no aliases. An alias shares its anchor's tree but
 * counts in full against the limits, so that a small body can stand for no more than a large one.
 */
public final class YamlDocuments {
    /** The parser copies a long scalar again with each buffer that it reads, so the default of 1 KiB is quadratic. */
    private static final int LARGEST_BUFFER = 256 * 1024;

    private record Anchored(JsonNode tree, int tokens, int height) {}

    private final Iterator<Event> events;
    private final int mostTokens;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();
    private final List<Document> documents = new ArrayList<>();
    private final IdentityHashMap<JsonNode, String> spellings = new IdentityHashMap<>();
    private String repeatedKey = "";
    private int tokens;
    private int line = 1;

    /** The greatest depth reached within the node that is being read. */
    private int reach;

    private YamlDocuments(String text, int mostTokens) {
        this.mostTokens = mostTokens;
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(Math.min(text.length() + 2, LARGEST_BUFFER))
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        this.events =
                new Parse(settings).parseReader(FileText.forYamlParser(text)).iterator();
    }

    public static List<Document> in(String text) {
        return in(text, Document.MOST_TOKENS);
    }

    static List<Document> in(String text, int mostTokens) {
        return new YamlDocuments(text, mostTokens).all();
    }

    private List<Document> all() {
        try {
            while (events.hasNext()) {
                if (next().getEventId() == Event.ID.DocumentStart) {
                    Event first = next();
                    int start = line;
                    JsonNode tree = node(first, 1);
                    next();
                    documents.add(new Document(documents.size() + 1, start, tree, spellings, repeatedKey));
                    repeatedKey = "";
                }
            }
            return documents;
        } catch (MarkedYamlEngineException malformed) {
            line = malformed.getProblemMark().map(YamlDocuments::lineOf).orElse(line);
            throw unreadable(malformed.getProblem());
        } catch (YamlEngineException | IllegalArgumentException malformed) {
            throw unreadable(String.valueOf(malformed.getMessage()));
        }
    }

    private JsonNode node(Event event, int depth) {
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias());
            if (anchored == null) {
                throw unreadable("the alias *" + alias.getAlias() + " has no complete anchor before it");
            }
            spend(anchored.tokens(), depth + anchored.height());
            return anchored.tree();
        }
        int tokensBefore = tokens;
        int reachBefore = reach;
        reach = 0;
        spend(0, depth);
        JsonNode tree = switch (event.getEventId()) {
            case MappingStart -> mapping(depth);
            case SequenceStart -> sequence(depth);
            default -> scalar((ScalarEvent) event);
        };
        var anchored = new Anchored(tree, tokens - tokensBefore, reach - depth);
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor, anchored));
        reach = Math.max(reach, reachBefore);
        return tree;
    }

    private JsonNode scalar(ScalarEvent event) {
        JsonNode value = YamlScalars.of(event);
        if (!value.isString() && !value.isNull() && !value.asString().equals(event.getValue())) {
            spellings.put(value, event.getValue());
        }
        return value;
    }

    private JsonNode sequence(int depth) {
        ArrayNode items = Json.MAPPER.createArrayNode();
        for (Event item = next(); item.getEventId() != Event.ID.SequenceEnd; item = next()) {
            items.add(node(item, depth + 1));
        }
        return items;
    }

    /** As with kubectl, the last of two equal keys wins. */
    private JsonNode mapping(int depth) {
        ObjectNode fields = Json.object();
        Set<String> written = new HashSet<>();
        for (Event key = next(); key.getEventId() != Event.ID.MappingEnd; key = next()) {
            JsonNode keyTree = node(key, depth + 1);
            if (keyTree.isContainer()) {
                throw unreadable("a key must be text; if this is a template, render it first");
            }
            String name = key instanceof ScalarEvent scalar ? scalar.getValue() : Json.text(keyTree);
            JsonNode value = node(next(), depth + 1);
            if (name.equals("<<")) {
                merge(fields, value);
            } else {
                repeatedKey = written.add(name) || !repeatedKey.isEmpty() ? repeatedKey : name;
                fields.set(name, value);
            }
        }
        return fields;
    }

    private void merge(ObjectNode fields, JsonNode merged) {
        for (JsonNode source : merged.isArray() ? merged : List.of(merged)) {
            if (!source.isObject()) {
                throw unreadable("<< takes a mapping, or a list of mappings");
            }
            source.forEachEntry(fields::putIfAbsent);
        }
    }

    private Event next() {
        Event event = events.next();
        line = event.getStartMark().map(YamlDocuments::lineOf).orElse(line);
        spend(1, 0);
        return event;
    }

    private void spend(int more, int depth) {
        tokens += more;
        reach = Math.max(reach, depth);
        if (tokens > mostTokens || tokens < 0) {
            throw unreadable("it has over " + mostTokens + " tokens, with its aliases written out");
        }
        if (depth > Document.DEEPEST) {
            throw unreadable("it is nested over " + Document.DEEPEST + " levels deep");
        }
    }

    private InvalidInput unreadable(String cause) {
        return Document.unreadable(documents.size() + 1, line, Text.oneLine(cause, 200));
    }

    private static int lineOf(Mark mark) {
        return mark.getLine() + 1;
    }
}
