package dev.careen.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a component that exists only while its settings are all {@code true}. Spring's own conditions cannot serve,
 * because the image would decide them when it is built.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WhenEnabled {
    String[] value();

    /** What a setting counts as when it is not given. */
    boolean byDefault() default false;
}
