package dev.tableload.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A made-up file of orders, and the right answer for it.
 *
 * @param bad the share of rows that get one of the faults
 */
record Orders(
        int rows, List<Fault> faults, double bad, boolean gaps, boolean shuffled, int firstId, int step, long seed) {
    static final List<String> COLUMNS = List.of(
            "id",
            "customer_id",
            "reference",
            "status",
            "quantity",
            "price",
            "weight",
            "gift",
            "ordered_on",
            "updated_at",
            "email",
            "note");
    static final String SUMS = "count(*), sum(quantity), sum(price)";

    private static final List<String> WORDS = List.of(
            "ship",
            "with",
            "care",
            "side",
            "entrance",
            "über",
            "gift",
            "wrap",
            "before",
            "noon",
            "大阪",
            "keep",
            "dry",
            "no",
            "bell",
            "please");
    private static final List<String> STATES = List.of("new", "paid", "shipped", "returned");

    enum Fault {
        NUMBER,
        DATE,
        LENGTH,
        MISSING,
        DUPLICATE,
        CHECK,
        ORPHAN
    }

    /** {@code badLines} is the count and the sum of the lines that must be rejected. */
    record Answer(String sums, String badLines) {}

    static Orders clean(int rows) {
        return new Orders(rows, List.of(), 0, false, false, 1, 1, 1);
    }

    Orders with(double share, Fault... kinds) {
        return new Orders(rows, List.of(kinds), share, gaps, shuffled, firstId, step, seed);
    }

    Orders withGaps() {
        return new Orders(rows, faults, bad, true, shuffled, firstId, step, seed);
    }

    Orders inRandomOrder() {
        return new Orders(rows, faults, bad, gaps, true, firstId, step, seed);
    }

    /** The table's definition, with its keys: none, a primary key and a check, or those and a parent and more indexes. */
    static List<String> table(String name) {
        boolean keyed = !name.equals("orders_bare");
        boolean linked = name.equals("orders_linked");
        String create = "CREATE TABLE " + name + " (id bigint " + (keyed ? "PRIMARY KEY" : "NOT NULL")
                + ", customer_id integer NOT NULL" + (linked ? " REFERENCES customers" : "")
                + ", reference uuid NOT NULL" + (linked ? " UNIQUE" : "")
                + ", status varchar(12) DEFAULT 'new' NOT NULL, quantity smallint DEFAULT 1 NOT NULL"
                + (keyed ? " CHECK (quantity > 0)" : "")
                + ", price numeric(12,2) NOT NULL, weight double precision, gift boolean DEFAULT false NOT NULL, ordered_on date NOT NULL, updated_at timestamp NOT NULL, email varchar(80) NOT NULL, note varchar(200))";
        return !linked
                ? List.of(create)
                : List.of(
                        "CREATE TABLE customers (id integer PRIMARY KEY)",
                        "INSERT INTO customers SELECT generate_series(1, 100000)",
                        "ANALYZE customers",
                        create,
                        "CREATE INDEX ON orders_linked (customer_id)",
                        "CREATE INDEX ON orders_linked (email)");
    }

    /** Gives each row's values; null is a missing one. */
    Answer generate(Consumer<List<@Nullable Object>> out) {
        SplittableRandom random = new SplittableRandom(seed);
        long good = 0;
        long quantity = 0;
        long cents = 0;
        long badLines = 0;
        BitSet spoilt = new BitSet();
        for (int i = 0; i < rows; i++) {
            List<@Nullable Object> row = row(id(i), random);
            if (i > 0 && random.nextDouble() < bad) {
                int earlier = spoilt.previousClearBit(random.nextInt(i));
                spoil(row, faults.get(random.nextInt(faults.size())), id(earlier));
                spoilt.set(i);
                badLines += i + 2L;
            } else {
                good++;
                quantity += (Integer) requireNonNullElse(row.get(4), 1);
                cents += ((BigDecimal) requireNonNull(row.get(5)))
                        .unscaledValue()
                        .longValue();
            }
            out.accept(row);
        }
        return new Answer(
                good + "|" + quantity + "|" + BigDecimal.valueOf(cents, 2), spoilt.cardinality() + "|" + badLines);
    }

    /** Multiplying by a prime larger than the count visits every place once. */
    private long id(int place) {
        return firstId + step * (shuffled ? place * 2_654_435_761L % rows : place);
    }

    private List<@Nullable Object> row(long id, SplittableRandom random) {
        LocalDateTime moment = LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(random.nextInt(190_000_000));
        String note = random.nextInt(10) < 4
                ? null
                : random.ints(random.nextInt(1, 7), 0, WORDS.size())
                                .mapToObj(WORDS::get)
                                .collect(joining(" "))
                        + (random.nextInt(10) == 0 ? ", \"urgent\"" : "");
        UnaryOperator<@Nullable Object> gap = value -> gaps && random.nextInt(5) == 0 ? null : value;
        return Arrays.asList(
                id,
                random.nextInt(1, 100_001),
                // Version 4: MariaDB refuses a quarter of all other bit patterns.
                new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE),
                gap.apply(STATES.get(random.nextInt(4))),
                gap.apply(random.nextInt(1, 50)),
                BigDecimal.valueOf(random.nextInt(1, 5_000_000), 2),
                random.nextInt(10) == 0 ? null : random.nextInt(100, 900_000) / 10_000.0,
                gap.apply(random.nextBoolean()),
                moment.toLocalDate(),
                moment,
                "client" + random.nextInt(1_000_000) + "@mail" + random.nextInt(500) + ".example",
                note);
    }

    private static void spoil(List<@Nullable Object> row, Fault fault, long earlierId) {
        switch (fault) {
            case NUMBER -> row.set(5, "7.z0");
            case DATE -> row.set(8, "2021-04-31");
            case LENGTH -> row.set(3, "held at the border post");
            case MISSING -> row.set(10, null);
            case DUPLICATE -> row.set(0, earlierId);
            case CHECK -> row.set(4, -2);
            case ORPHAN -> row.set(1, 300_000);
        }
    }
}
