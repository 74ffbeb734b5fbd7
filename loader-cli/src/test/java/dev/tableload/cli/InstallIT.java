package dev.tableload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What users install, and what they see of it. */
class InstallIT extends Processes {
    @Test
    void theLauncherWorksThroughASymlinkAndARefusedLoadLeavesNoFile() throws Exception {
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("my bin")).resolve("tl"), ROOT.resolve("bin/tableload"));
        assertThat(shell("'my bin/tl' load absent.csv"))
                .isEqualTo(new Ended(1, "absent.csv: no such file; check the path\n"));
        assertThat(folder.resolve("tableload.mv.db")).doesNotExist();
    }

    @Test
    void theArchiveLoadsEachFormatIntoEachDatabase() throws Exception {
        assumeTrue(System.getProperty("quick") == null);
        environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        assertThat(shell("unzip -q '" + ROOT + "'/loader-cli/target/tableload-*.zip && mv tableload-* 'the tool'")
                        .exit())
                .isZero();
        assertThat(Stream.of(
                                "bin/tableload.cmd",
                                "share/man/man1/tableload-rejects-replay.1",
                                "share/bash-completion/completions/tableload",
                                "licenses/THIRD-PARTY.txt",
                                "LICENSE")
                        .map(folder.resolve("the tool")::resolve))
                .allMatch(Files::isRegularFile);
        Path formats = ROOT.resolve("loader-cli/src/test/resources/formats");
        for (Vendor vendor : Vendor.values()) {
            for (TestDatabase db : reachable(vendor).stream().toList()) {
                db.run("CREATE TABLE t (id int PRIMARY KEY, name varchar(5))");
                Ended ended = shell("'the tool/bin/tableload' load '" + formats + "' --table t");
                assertThat(ended.exit()).as(ended.output()).isEqualTo(3);
                assertThat(db.rows("SELECT name FROM t ORDER BY id"))
                        .containsExactly("csv", "zstd", "json", "lines", "xlsx", "parq");
                assertThat(db.rows("SELECT code FROM tableload.rejects"))
                        .hasSize(6)
                        .containsOnly("too_long");
            }
        }
    }

    @Test
    void aDriverAndADialectComeFromThePluginsFolder() throws Exception {
        TestDatabase db = reachable(Vendor.HSQLDB).orElseThrow();
        environment.remove("TABLELOAD_PLUGINS");
        db.run("CREATE TABLE t (id int PRIMARY KEY, n int)");
        Files.writeString(folder.resolve("t.csv"), "id,n\n1,1\n2,x\n");
        assertThat(tableload("load", "t.csv").output()).contains("no driver accepts the URL", "--plugins");
        assertThat(tableload("load", "t.csv", "--plugins", "drivers").exit()).isEqualTo(3);
        assertThat(tableload("rejects", "list", "--plugins", "drivers").output())
                .contains("is not a number");

        Files.writeString(folder.resolve("Wide.java"), """
        public class Wide implements dev.tableload.spi.DialectPlugin {
          public boolean handles(String product) { return product.startsWith("HSQL"); }
          public java.util.Optional<String> sqlType(dev.tableload.schema.DataType type) {
            return java.util.Optional.of("BIGINT").filter(wide -> type.kind().isWhole());
          }
        }""");
        assertThat(shell(
                        "mkdir -p c/META-INF/services && echo Wide > c/META-INF/services/dev.tableload.spi.DialectPlugin && javac -d c -cp '"
                                + ROOT
                                + "/loader-cli/target/tableload.jar' Wide.java && jar cf drivers/wide.jar -C c ."))
                .isEqualTo(new Ended(0, ""));
        Files.writeString(folder.resolve("made.csv"), "n\n1\n");
        assertThat(tableload("load", "made.csv", "--create", "--plugins", "drivers")
                        .exit())
                .isZero();
        assertThat(db.value("SELECT data_type FROM information_schema.columns WHERE table_name = 'MADE'"))
                .isEqualTo("BIGINT");
    }

    @Test
    void theLimitsHoldInASmallHeap() throws Exception {
        Optional<TestDatabase> db = Vendor.POSTGRESQL.freshDatabase();
        assumeTrue(db.isPresent());
        db.get().run("CREATE TABLE t (id int, v text)");
        environment.putAll(Map.of("TABLELOAD_DB", db.get().url(), "TABLELOAD_JAVA_OPTS", "-Xmx256m"));
        String large = "é".repeat((8 << 20) - 10);
        Files.writeString(folder.resolve("t.csv"), "id,v\n" + ("1," + large + "\n").repeat(3) + "x," + large + "\n");
        assertThat(tableload("load", "t.csv").output()).contains("3 loaded", "1 rejected");
        Files.writeString(folder.resolve("t.csv"), "id,v\n2," + large.repeat(3));
        assertThat(tableload("load", "t.csv"))
                .returns(1, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("t.csv:2", "limit of 16 MiB");
    }

    @Test
    void manyFilesWithRejectsFitASmallHeap() throws Exception {
        Optional<TestDatabase> db = Vendor.POSTGRESQL.freshDatabase();
        assumeTrue(db.isPresent());
        db.get().run("CREATE TABLE t (id int, v text)");
        environment.putAll(Map.of("TABLELOAD_DB", db.get().url(), "TABLELOAD_JAVA_OPTS", "-Xmx64m"));
        for (int i = 0; i < 2000; i++) {
            Files.writeString(
                    folder.resolve(i + ".csv"),
                    "id,v\nx" + i + ",a\n" + (i + "," + "a".repeat(99) + "\n").repeat(i % 50 == 0 ? 30_000 : 1));
        }
        assertThat(tableload("load", "*.csv", "--table", "t").output()).contains("1,201,960 loaded", "2,000 rejected");
    }

    @Test
    void theReportShowsValuesAsTextAndItsSearchWorksInABrowser() throws Exception {
        Path browser = needs("chromium", Programs.find("chromium"));
        tableload("query", "CREATE TABLE t (id int, n int)");
        Files.writeString(
                folder.resolve("t.csv"), "id,n\n1,1\n2,<img src=x onerror=document.title=1>\n3,seven\n4,eight\n");
        tableload("load", "t.csv");
        tableload("report", "1", "--output", "report.html");
        Path page = Files.writeString(
                folder.resolve("report.html"),
                "<script>search.value = 'SEVEN'; search.dispatchEvent(new Event('input'))</script>",
                StandardOpenOption.APPEND);
        String dom = start(Stream.concat(
                                Stream.of(
                                        browser.toString(),
                                        "--headless",
                                        "--disable-gpu",
                                        "--disable-quic",
                                        "--no-first-run",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-sync",
                                        "--user-data-dir=" + folder.resolve("profile"),
                                        "--dump-dom",
                                        page.toUri().toString()),
                                Programs.isRoot() ? Stream.of("--no-sandbox") : Stream.of())
                        .toList())
                .await()
                .output();
        assertThat(dom)
                .contains("<title>Load 1: t</title>", "&lt;img src=x", ">1 found<")
                .doesNotContain("<img");
        assertThat(Pattern.compile("<tr hidden").matcher(dom).results()).hasSize(2);
    }
}
