package dev.tableload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location ->
                    !location.matches(Pattern.compile(".*(test-servers|/tableload/(cli|formats|s3|spark|testing)/).*")))
            .importPackages("dev.tableload");
    private static final List<String> ORDER = Stream.of(
                    ".schema",
                    ".row",
                    ".spi",
                    ".spec",
                    ".report",
                    ".internal.text",
                    ".internal.config",
                    ".internal.batch",
                    ".internal.source..",
                    ".internal.convert..",
                    ".internal.expr",
                    ".internal.step",
                    ".internal.table",
                    ".internal.plan",
                    ".internal.pipeline",
                    ".internal.jdbc",
                    ".internal.rows",
                    ".internal.dialect",
                    ".internal.database",
                    ".internal.query",
                    ".internal.ddl",
                    ".internal.write",
                    ".internal.feed",
                    ".internal.vendor..",
                    ".internal.ledger..",
                    ".internal.commit",
                    ".internal.engine..",
                    ".internal.migrate..",
                    ".internal.parts",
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
        Map.of(
                        "postgres",
                        "org.postgresql..",
                        "h2",
                        "org.h2..",
                        "mysql",
                        "org.mariadb..",
                        "sqlite",
                        "org.sqlite..",
                        "generic",
                        "org.hsqldb..")
                .forEach((name, driver) -> noClasses()
                        .that()
                        .resideOutsideOfPackage("..vendor." + name + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage("..vendor." + name + "..", driver)
                        .check(CLASSES));
    }

    @Test
    void theEngineKnowsNoVendorAndNoKindOfSource() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..vendor..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..vendor..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("..engine..")
                .and()
                .haveNameNotMatching(".*\\.(Engine|Preview)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..source.*..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("..internal.table")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.jdbi..")
                .check(CLASSES);
    }

    @Test
    void noFolderIsAHeap() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(Collectors.groupingBy(type -> type.getPackageName(), Collectors.counting())))
                .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(20));
    }
}
