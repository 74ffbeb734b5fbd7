package dev.tableload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Migrations as real processes: killed, cut off, and in a small heap. {@code -Dkills=50} is the long run. */
class MigrationIT extends Processes {
    private static final int KILLS = Integer.getInteger("kills", 3);
    private static final String CUT =
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'tableload' AND datname = current_database()";

    private TestDatabase postgres(String name, String variable) {
        Optional<TestDatabase> db = Vendor.POSTGRESQL.freshDatabase(name);
        assumeTrue(db.isPresent());
        environment.put(variable, db.get().url());
        return db.get();
    }

    @Test
    void afterAnyFaultTheSameCommandFinishesTheWork() throws Exception {
        TestDatabase source = postgres("tableload_source", "TABLELOAD_FROM");
        source.run(
                "CREATE TABLE a AS SELECT i AS id, md5(i::text) AS v FROM generate_series(1, 100000) i",
                "ALTER TABLE a ADD PRIMARY KEY (id)",
                "CREATE TABLE b AS SELECT i % 100010 + 1 AS a FROM generate_series(1, 100010) i",
                "ALTER TABLE b ADD FOREIGN KEY (a) REFERENCES a NOT VALID",
                "CREATE TABLE c AS TABLE a",
                "CREATE TABLE d AS TABLE a");
        Random random = new Random(KILLS);
        long millis = 1500;
        for (int hits = 0; hits < KILLS; ) {
            TestDatabase target = postgres("tableload_test", "TABLELOAD_DB");
            Running running = startTableload("migrate");
            Programs.await("the ledger", () -> !running.process().isAlive() || target.hasTable("rejects"));
            boolean hit = !running.process().waitFor(random.nextLong(millis), TimeUnit.MILLISECONDS);
            switch (hits % 3) {
                case 0 -> running.process().destroyForcibly();
                case 1 -> source.run(CUT);
                default -> target.run(CUT);
            }
            running.await();
            hits += hit ? 1 : 0;
            millis = hit ? millis + 50 : millis * 3 / 4 + 1;
            String visible = target.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'");
            assertThat(visible).isIn("0", "4");
            if (visible.equals("0")) {
                Ended again = tableload("migrate");
                assertThat(again.exit()).as(again.output()).isEqualTo(3);
            }
            Ended verified = tableload("verify");
            assertThat(verified.exit()).as(verified.output()).isEqualTo(3);
            assertThat(
                            target.value(
                                    "SELECT (SELECT count(*) FROM b), (SELECT count(*) FROM tableload.rejects WHERE status = 'open'), (SELECT count(*) FROM pg_constraint WHERE conrelid = 'b'::regclass AND convalidated)"))
                    .isEqualTo("100000|10|1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE"})
    void largeValuesFitASmallHeapAndOnePastTheLimitIsNamed(Vendor vendor) throws Exception {
        Optional<TestDatabase> source = vendor.freshDatabase("tableload_source");
        assumeTrue(source.isPresent());
        TestDatabase target = postgres("tableload_test", "TABLELOAD_DB");
        source.get()
                .run("CREATE TABLE t (id int PRIMARY KEY, body " + (vendor == Vendor.POSTGRESQL ? "bytea" : "longblob")
                        + ")");
        try (Connection connection = source.get().connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            for (int id = 1; id <= 50; id++) {
                insert.setInt(1, id);
                insert.setBytes(2, new byte[(id == 7 ? 9 : 6) << 20]);
                insert.execute();
            }
        }
        environment.putAll(Map.of("TABLELOAD_FROM", source.get().url(), "TABLELOAD_JAVA_OPTS", "-Xmx256m"));
        assertThat(tableload("migrate").output()).contains("past the limit of 16 MiB", "(in the row with id = 7)");
        assertThat(target.value("SELECT count(*), min(length(body)) FROM t")).isEqualTo("49|" + (6 << 20));
        assertThat(tableload("rejects", "replay", "--all").exit()).isEqualTo(3);
        assertThat(tableload("verify").exit()).isEqualTo(3);
    }

    @Test
    void aJobMigratesAndLoadsAQueryAndKeepsNoPassword() throws Exception {
        TestDatabase source =
                new TestDatabase(Vendor.H2, "jdbc:h2:" + folder.resolve("old") + ";USER=ann;PASSWORD=sesame");
        source.run(
                "CREATE TABLE \"OrderItem\" (\"ItemId\" int PRIMARY KEY, code varchar(9))",
                "INSERT INTO \"OrderItem\" VALUES (1, '5'), (2, 'x'), (3, '7')");
        environment.put("OLD", source.url());
        Files.writeString(folder.resolve("job.yaml"), """
        db: jdbc:sqlite:new.db
        migrate:
          from: ${OLD}
          names: snake
          settings:
            OrderItem: {where: '"ItemId" < 3', types: {code: int}, steps: [{set: {code: code * 2}}]}
        loads:
          - {from: '${OLD}', query: 'SELECT count(*) AS n FROM "OrderItem"', table: totals, create: true}
        """);
        assertThat(tableload("migrate", "job.yaml", "--plan").output())
                .contains("CREATE TABLE \"order_item\"", "\"code\" INT");
        Ended ended = tableload("run", "job.yaml");
        assertThat(ended.exit()).as(ended.output()).isEqualTo(3);
        assertThat(new TestDatabase(Vendor.SQLITE, "jdbc:sqlite:" + folder.resolve("new.db"))
                        .rows("SELECT * FROM order_item, totals"))
                .containsExactly("1|10|3");
        assertThat(tableload("verify", "job.yaml"))
                .returns(3, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("code is not compared");
        assertThat(ended.output() + Files.readString(folder.resolve("new.db"), StandardCharsets.ISO_8859_1))
                .doesNotContain("sesame");
    }

    /** A copy of the boolean converter that swaps true and false is put ahead of the real one. */
    @Test
    void verifySeesWhatABrokenConverterHasDone() throws Exception {
        String jar = ROOT.resolve("loader-cli/target/tableload.jar").toString();
        String sound = Files.readString(
                ROOT.resolve("loader-core/src/main/java/dev/tableload/internal/convert/BooleanConverter.java"));
        Path broken = Files.writeString(folder.resolve("BooleanConverter.java"), sound.replace("i & 1", "~i & 1"));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                folder.resolve("broken").toString(),
                                broken.toString()))
                .isZero();
        new TestDatabase(Vendor.SQLITE, "jdbc:sqlite:" + folder.resolve("old.db"))
                .run("CREATE TABLE t (id int PRIMARY KEY, paid boolean)", "INSERT INTO t VALUES (7, 1), (8, NULL)");
        environment.putAll(Map.of("TABLELOAD_FROM", "jdbc:sqlite:old.db", "TABLELOAD_DB", "jdbc:h2:./new"));
        String command = "java -cp 'broken" + File.pathSeparator + jar + "' dev.tableload.cli.Main ";

        assertThat(shell(command + "migrate").exit()).isZero();
        assertThat(shell(command + "verify"))
                .returns(1, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("id = \"7\"", "paid")
                .doesNotContain("\"8\"");
    }
}
