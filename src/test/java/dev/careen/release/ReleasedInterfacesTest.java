package dev.careen.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.careen.sandbox.Json;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import tools.jackson.databind.JsonNode;

/** A program written against a release keeps working: nothing that the release offered is gone or has another type. */
class ReleasedInterfacesTest {
    private static final Path CHART = Path.of("helm/careen");

    /** OpenApiDocumentTest holds openapi.yaml to what is served. */
    @ForEachRelease
    void routesFieldsAndFindingCodesRemain(Released release) throws IOException {
        Set<String> offered = Schemas.linesOfRoutes(release.tree("openapi.yaml"));

        assertThat(offered).anyMatch(line -> line.endsWith(".findings[].code may be \"NO_PLACE\""));
        assertThat(Schemas.linesOfRoutes(Released.read(Path.of("openapi.yaml"))))
                .containsAll(offered);
    }

    @ForEachRelease
    void errorCodesAreStillRaised(Released release) throws IOException {
        var source = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                source.append(Files.readString(file));
            }
        }

        assertThat(release.lines("error-codes.txt"))
                .isNotEmpty()
                .allMatch(code -> source.indexOf('"' + code + '"') > 0);
    }

    @ForEachRelease
    void theResourceKeepsItsFieldsAndNames(Released release) throws IOException {
        JsonNode then = release.tree("crd.yaml");
        JsonNode now = Released.read(CHART.resolve("crds/maintenances.yaml"));
        String schema = "/spec/versions/0/schema/openAPIV3Schema";

        assertThat(Schemas.linesOf(now.at(schema)))
                .containsAll(Schemas.linesOf(then.at(schema)))
                .contains(".status.out[].uid");
        for (String part : List.of("/metadata/name", "/spec/names", "/spec/scope", "/spec/versions/0/name")) {
            assertThat(now.at(part)).as(part).isEqualTo(then.at(part));
        }
    }

    @ForEachRelease
    void chartValuesKeepTheirTypesAndDefaults(Released release) throws IOException {
        JsonNode defaults = Released.read(CHART.resolve("values.yaml"));

        assertThat(Schemas.linesOf(Released.read(CHART.resolve("values.schema.json"))))
                .containsAll(Schemas.linesOf(release.tree("values.schema.json")))
                .contains(".features.surge.enabled");
        assertThat(Json.merge(Json.object(defaults), release.tree("values.yaml")))
                .isEqualTo(defaults);
    }

    @ForEachRelease
    void settingsKeepTheirNamesAndDefaults(Released release) throws IOException {
        List<String> settings = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.careen").stream()
                        .filter(type -> type.isAnnotatedWith(ConfigurationProperties.class))
                        .map(JavaClass::reflect)
                        .flatMap(type -> {
                            var annotation = type.getAnnotation(ConfigurationProperties.class);
                            return settingsIn(annotation.prefix() + annotation.value(), type);
                        })
                        .sorted()
                        .toList();

        assertThat(settings).containsAll(release.lines("settings.txt"));
    }

    /** Each as "name: type=default". */
    private static Stream<String> settingsIn(String prefix, Class<?> settings) {
        return Arrays.stream(settings.getDeclaredConstructors()[0].getParameters())
                .flatMap(field -> {
                    Name renamed = field.getAnnotation(Name.class);
                    String name = prefix + "."
                            + (renamed == null
                                    ? DataObjectPropertyName.toDashedForm(field.getName())
                                    : renamed.value());
                    if (field.getType().isRecord()) {
                        return settingsIn(name, field.getType());
                    }
                    if (field.getParameterizedType() instanceof ParameterizedType list
                            && list.getActualTypeArguments()[0] instanceof Class<?> item
                            && item.isRecord()) {
                        return settingsIn(name + "[]", item);
                    }
                    DefaultValue fallback = field.getAnnotation(DefaultValue.class);
                    String type = field.getType().isEnum()
                            ? Arrays.toString(field.getType().getEnumConstants())
                            : field.getType().getSimpleName();
                    return Stream.of(
                            name + ": " + type + "=" + (fallback == null ? "" : String.join(",", fallback.value())));
                });
    }
}
