package dev.careen.release;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A test that runs once for each {@link Released}. */
@ParameterizedTest(name = "{0}")
@MethodSource("dev.careen.release.Released#all")
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface ForEachRelease {}
