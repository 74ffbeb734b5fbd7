import dev.tableload.Loader;
import dev.tableload.Schemas;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Row;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spi.Filter;
import java.math.BigDecimal;
import java.nio.file.Path;

/** One class as a check and as a filter, first without a database and then with one. */
public class CheckAndFilter {
    public static void main(String[] arguments) {
        LoadSpec spec = LoadSpec.from(Path.of("schemas/examples/plants.csv"))
                .schema(Schemas.read(Path.of("schemas/examples/plants.schema.yaml")))
                .create(true)
                .check(new PriceFrom(4))
                .filter(new PriceFrom(8))
                .build();

        Loader.read(spec, System.out::println);

        try (Loader loader = Loader.connect("jdbc:h2:mem:nursery")) {
            LoadReport report = loader.load(spec);
            System.out.println(report.counts());
            loader.ledger().rejects(report.id()).forEach(System.out::println);
        }
    }

    record PriceFrom(int least) implements Filter {
        @Override
        public boolean test(Row row) {
            BigDecimal price = row.getDecimal("price");
            return price != null && price.compareTo(BigDecimal.valueOf(least)) >= 0;
        }

        @Override
        public String toString() {
            return "the price is below " + least;
        }
    }
}
