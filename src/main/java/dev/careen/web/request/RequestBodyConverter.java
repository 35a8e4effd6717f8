package dev.careen.web.request;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractHttpMessageConverter;

/** Has {@link RequestBodies} read every {@code @RequestBody} that is a record. */
public final class RequestBodyConverter extends AbstractHttpMessageConverter<Object> {
    public RequestBodyConverter() {
        super(MediaType.ALL);
    }

    @Override
    protected boolean supports(Class<?> type) {
        return type.isRecord();
    }

    @Override
    protected Object readInternal(Class<?> type, HttpInputMessage message) throws IOException {
        // Whatever is not declared as JSON is read as YAML, of which JSON is a part.
        boolean json = String.valueOf(message.getHeaders().getContentType()).contains("json");
        return RequestBodies.read(message.getBody().readAllBytes(), json, type);
    }

    @Override
    protected boolean canWrite(@Nullable MediaType type) {
        return false;
    }

    @Override
    protected void writeInternal(Object value, HttpOutputMessage message) {
        throw new IllegalStateException("this converter only reads");
    }
}
