package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.LoadListener;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.Vendor;
import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Exports through real databases: their own dumps, and what a replay must remember of a file. */
class ExportsContractTest extends Contract {
    @Test
    void aReplayKeepsTheLoadsMarkersAndCurrency() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v varchar(9), n numeric(6,2))");
        load(csv("t", "id,v,n\n1,a,$1\n2,b,$2\n3,c,NULL\nx,NULL,$4\ny,\"NULL\",$5\n6,NA,€6\n"));
        loader.ledger().fix(RejectQuery.open().withValue("x"), Map.of("id", "4"));
        loader.ledger().fix(RejectQuery.open().withValue("y"), Map.of("id", "5"));
        assertThat(loader.replay(RejectQuery.all()).get(0).counts().rejected()).isOne();
        assertThat(table("t")).containsExactly("1|a|1.00", "2|b|2.00", "3|c|~", "4|~|4.00", "5|NULL|5.00");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServersOwnDumpComesBackAsItWas(boolean commas) throws Exception {
        assumeTrue(vendor == Vendor.POSTGRESQL || vendor.isMySql());
        for (String table : List.of("theirs", "t")) {
            sql("CREATE TABLE " + table + " (id int PRIMARY KEY, b " + (vendor.isMySql() ? "blob" : "bytea")
                    + ", n numeric(6,3), v " + (vendor.isMySql() ? "text CHARACTER SET utf8mb4" : "text")
                    + (table.equals("t") ? ", CHECK (id % 7 <> 0))" : ")"));
        }
        List<String> texts = Stream.concat(
                        IntStream.range(1, 130).mapToObj(Character::toString),
                        Stream.of(
                                "", " a ", "\\N", "NULL", "\\.", "a\\", "\r\n", "\"q\"", "\\\n", "=\"1\"", "東京😀",
                                null))
                .toList();
        try (Connection connection = db.connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO theirs VALUES (?, ?, 1.234, ?)")) {
            for (int id = 0; id < texts.size(); id++) {
                insert.setInt(1, id);
                insert.setBytes(
                        2,
                        id == 3
                                ? null
                                : id % 2 == 0 ? new byte[] {(byte) (id + 100), 0, '\n', '\\'} : "0x1F".getBytes(UTF_8));
                insert.setString(3, texts.get(id));
                insert.execute();
            }
        }
        LoadSpec.Builder spec = LoadSpec.from(dump(commas)).into("t").format(vendor.isMySql() ? "mysql" : "pgcopy");
        if (commas) {
            spec.delimiter(',').quote(vendor.isMySql() ? Character.valueOf('"') : null);
        }
        assertThat(load(spec).counts().rejected()).isEqualTo((texts.size() + 6) / 7);
        sql("CREATE TABLE rest AS SELECT * FROM t");
        loader.replay(RejectQuery.all(), false, settings -> settings.into("rest"), LoadListener.NONE);
        assertThat(table("rest")).isEqualTo(table("theirs"));
    }

    private Path dump(boolean commas) throws Exception {
        Path file = folder.resolve("dump.txt");
        if (vendor == Vendor.POSTGRESQL) {
            try (Connection connection = db.connect();
                    OutputStream out = Files.newOutputStream(file)) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("COPY theirs TO STDOUT" + (commas ? " (DELIMITER ',')" : ""), out);
            }
            return file;
        }
        // The server may be on another machine, so it hands its file over itself.
        String allowed = db.value("SELECT coalesce(nullif(@@secure_file_priv, ''), @@tmpdir)");
        assumeTrue(!allowed.equals("NULL"), "this server writes no files");
        String own = allowed + "/dump-" + System.nanoTime();
        db.run("SELECT * FROM theirs INTO OUTFILE '" + own + "'"
                + (commas ? " FIELDS TERMINATED BY ',' ENCLOSED BY '\"'" : ""));
        Files.write(file, HexFormat.of().parseHex(db.value("SELECT hex(load_file('" + own + "'))")));
        new File(own).delete();
        return file;
    }
}
