package dev.careen.util.yaml;

import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Splits a file into documents: a stream of JSON values, or of YAML documents. */
public final class Documents {
    private static final Pattern LOOKS_LIKE_JSON = Pattern.compile("\\s*+[\\[{]");
    private static final JsonMapper JSON = mapper(Document.MOST_TOKENS);

    private Documents() {}

    /** Within the limits of a request's body. */
    public static List<Document> in(String text) {
        return in(text, Document.MOST_TOKENS);
    }

    public static List<Document> in(String text, int mostTokens) {
        if (LOOKS_LIKE_JSON.matcher(text).lookingAt()) {
            try {
                return json(text, mostTokens == Document.MOST_TOKENS ? JSON : mapper(mostTokens));
            } catch (JacksonException | NumberFormatException notJson) {
                // It may be YAML in flow style, and otherwise that reader will say where it breaks.
            }
        }
        return YamlDocuments.in(text, mostTokens);
    }

    /** Reads JSON within the limit on depth, and keeps every number exact. */
    public static JsonMapper mapper(int mostTokens) {
        return JsonMapper.builder(JsonFactory.builder()
                        .enable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(Document.DEEPEST)
                                .maxTokenCount(mostTokens)
                                .build())
                        .build())
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
    }

    private static List<Document> json(String text, JsonMapper mapper) {
        List<Document> documents = new ArrayList<>();
        int line = 1;
        try (JsonParser parser = mapper.createParser(text)) {
            while (parser.nextToken() != null) {
                line = parser.currentTokenLocation().getLineNr();
                documents.add(new Document(documents.size() + 1, line, mapper.readTree(parser), Map.of(), ""));
            }
        } catch (StreamConstraintsException tooMuch) {
            String cause = tooMuch.getOriginalMessage().replaceFirst(", from `.*`", "");
            throw Document.unreadable(documents.size() + 1, line, Text.oneLine(cause, 200));
        }
        return documents;
    }
}
