package dev.careen.util.yaml;

import dev.careen.util.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A request's body as text, however the caller's editor saved it. */
public final class FileText {
    private FileText() {}

    /** UTF-8, unless a byte order mark says otherwise. Files that were joined keep a mark each. */
    public static String decode(byte[] body) {
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(body))) {
            var text = new StringWriter(body.length);
            reader.transferTo(text);
            return text.toString().replace("\n\uFEFF", "\n");
        } catch (IOException malformed) {
            throw new InvalidInput("body", "is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8");
        }
    }

    /** The YAML parser overruns a buffer that is filled up to the first half of a surrogate pair, so one place stays free. */
    public static Reader forYamlParser(String text) {
        return new StringReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, length > 1 ? length - 1 : length);
            }
        };
    }
}
