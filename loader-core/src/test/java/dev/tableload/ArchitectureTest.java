package dev.tableload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("test-servers"))
            .importPackages("dev.tableload");
    private static final List<String> ORDER = Stream.of(
                    ".schema",
                    ".row",
                    ".spi",
                    ".spec",
                    ".report",
                    ".internal.text",
                    ".internal.config",
                    ".internal.read",
                    ".internal.convert",
                    ".internal.expr",
                    ".internal.step",
                    ".internal.db",
                    ".internal.db.*",
                    ".internal.ledger",
                    ".internal.plan",
                    ".internal.engine",
                    "")
            .map(name -> "dev.tableload" + name)
            .toList();

    @Test
    void eachPackageImportsOnlyThoseBeforeIt() {
        for (int i = 0; i < ORDER.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
                    .check(CLASSES);
        }
        noClasses()
                .should()
                .resideOutsideOfPackages(ORDER.toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void onlyItsOwnPackageKnowsADatabase() {
        Map.of("postgres", "org.postgresql..", "h2", "org.h2..", "mariadb", "org.mariadb..")
                .forEach((name, driver) -> noClasses()
                        .that()
                        .resideOutsideOfPackage("..db." + name)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage("..db." + name, driver)
                        .check(CLASSES));
    }
}
