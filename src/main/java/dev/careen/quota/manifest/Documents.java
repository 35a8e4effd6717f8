package dev.careen.quota.manifest;

import dev.careen.cluster.Text;
import dev.careen.web.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Splits a body into documents: a stream of JSON values, or of YAML documents. A null field is an absent one. */
final class Documents {
    private static final Pattern LOOKS_LIKE_JSON = Pattern.compile("\\s*+[\\[{]");
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Document.DEEPEST)
                            .maxTokenCount(Document.MOST_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.READ_NULL_PROPERTIES)
            .build();

    private Documents() {}

    static List<Document> in(byte[] body) {
        String text = decode(body);
        if (LOOKS_LIKE_JSON.matcher(text).lookingAt()) {
            try {
                return json(text);
            } catch (JacksonException | NumberFormatException notJson) {
                // It may be YAML in flow style, and otherwise that reader will say where it breaks.
            }
        }
        return YamlDocuments.in(text);
    }

    /** UTF-8, unless a byte order mark says otherwise. Files that were joined keep a mark each. */
    private static String decode(byte[] body) {
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(body))) {
            var text = new StringWriter(body.length);
            reader.transferTo(text);
            return text.toString().replace("\n\uFEFF", "\n");
        } catch (IOException malformed) {
            throw Problem.invalid("body", "is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8");
        }
    }

    private static List<Document> json(String text) {
        List<Document> documents = new ArrayList<>();
        int line = 1;
        try (JsonParser parser = JSON.createParser(text)) {
            while (parser.nextToken() != null) {
                line = parser.currentTokenLocation().getLineNr();
                documents.add(new Document(documents.size() + 1, line, JSON.readTree(parser)));
            }
        } catch (StreamConstraintsException tooMuch) {
            String cause = tooMuch.getOriginalMessage().replaceFirst(", from `.*`", "");
            throw Document.unreadable(documents.size() + 1, line, Text.oneLine(cause, 200));
        }
        return documents;
    }
}
