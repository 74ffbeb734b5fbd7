package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java records and maps as a source. */
class ObjectsContractTest extends Contract {
    enum Tier {
        GOLD
    }

    record Line(int id, String itemName, BigDecimal price, LocalDate dueOn, Optional<Tier> tier) {}

    @BeforeEach
    void table() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, item_name varchar(9) DEFAULT 'none', price numeric(9,3), due_on date, tier varchar(9))");
    }

    private static LoadSpec.Builder objects(Iterable<?> objects) {
        return LoadSpec.from(List.of(Source.of("cart", objects))).into("t");
    }

    private static Iterable<Object> once(List<?> objects) {
        Iterator<Object> only = List.<Object>copyOf(objects).iterator();
        return () -> only;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void valuesKeepTheirTypesAndRejectsReplay(boolean readsOnce) {
        Map<String, Object> nothing = new HashMap<>(Map.of("id", 4L));
        nothing.put("itemName", null);
        List<Object> lines = List.of(
                new Line(1, " 007", new BigDecimal("1.234"), LocalDate.of(2024, 1, 9), Optional.of(Tier.GOLD)),
                new Line(2, "far too long", new BigDecimal("2.345"), LocalDate.of(2024, 2, 9), Optional.empty()),
                Map.of("id", "3", "price", 0.5),
                nothing,
                Map.of("id", 5, "tier", new Object()),
                Map.of("id", 6, "tier", "half \ud800"));
        LoadReport report = load(objects(readsOnce ? once(lines) : lines).decimal(','));
        assertThat(report.examples())
                .extracting(Reject::line, reject -> reject.problem().column())
                .containsExactly(tuple(2L, "item_name"), tuple(5L, "tier"), tuple(6L, "tier"));
        loader.ledger().fix(RejectQuery.open().withColumn("item_name"), Map.of("item_name", "short"));
        loader.replay(RejectQuery.all());
        assertThat(db.rows("SELECT id, item_name, due_on, tier FROM t ORDER BY id"))
                .containsExactly("1| 007|2024-01-09|GOLD", "2|short|2024-02-09|~", "3|none|~|~", "4|~|~|~");
        assertThat(db.rows("SELECT id FROM t WHERE price IN (1.234, 2.345, 0.5) ORDER BY id"))
                .containsExactly("1", "2", "3");
        assertThat(load(objects(lines).decimal(',')).outcome()).isEqualTo(LoadReport.Outcome.ALREADY_LOADED);
    }

    @Test
    void otherValuesAreAnotherLoad() {
        load(objects(List.of(Map.of("id", 1))));
        assertThat(load(objects(List.of(Map.of("id", 2)))).counts().loaded()).isEqualTo(1);
        assertThat(load(objects(List.of())).counts()).isEqualTo(Counts.NONE);
    }

    @Test
    void aNewTableTakesTheValuesTypes() {
        record Code(String digits, int number) {}
        load(objects(List.of(new Code("12", 12))).into("made").create(true));
        assertThat(loader.describe(List.of("made")).entities().get(0).fields())
                .extracting(field -> field.type().kind().isText())
                .containsExactly(true, false);
    }

    @Test
    void anObjectWithoutNamesIsRefused() {
        assertRefused(objects(List.of("a,b")), "cart: item 1 is a java.lang.String", "give records or maps");
        assertRefused(objects(List.of(Map.of("id", 1), Map.of(2, 2))), "item 2", "use text keys");
        assertRefused(objects(Arrays.asList(Map.of("id", 1), null)), "item 2 is null");
        assertRefused(objects(List.of(Map.of())), "has no named values");
        assertThat(table("t")).isEmpty();
    }
}
