package dev.careen;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.careen.kube.client.KubeApi;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.careen");
    private static final Set<String> FOUNDATION = Set.of("cluster", "reconcile", "web");
    private static final Map<String, Set<String>> ARROWS = Map.of(
            "maintenance", Set.of("plan", "node", "admission"), "plan", Set.of("admission", "quota", "priority"));

    @Test
    void packagesFollowTheArrows() {
        Set<String> strays = new TreeSet<>();
        for (JavaClass source : MAIN) {
            String from = feature(source);
            source.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> feature(dependency.getTargetClass()))
                    .filter(to -> !from.isEmpty() && !to.isEmpty() && !to.equals(from) && !FOUNDATION.contains(to))
                    .filter(to -> !ARROWS.getOrDefault(from, Set.of()).contains(to))
                    .forEach(to -> strays.add(source.getName() + " -> " + to));
        }
        assertThat(strays).isEmpty();
        slices().matching("dev.careen.(*)..").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void clientTypesStayOutOfTheFeatures() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.careen.cluster.api", "dev.careen.reconcile")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.kubernetes..", "okhttp3..")
                .check(MAIN);
    }

    @Test
    void thePlanNeverCallsTheApiServer() {
        noClasses()
                .that()
                .resideInAPackage("dev.careen.plan")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(KubeApi.class)
                .check(MAIN);
    }

    private static String feature(JavaClass type) {
        String name = type.getPackageName();
        return name.startsWith("dev.careen.") ? name.replaceFirst("dev\\.careen\\.(\\w+).*", "$1") : "";
    }
}
