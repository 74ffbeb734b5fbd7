package example;

import dev.tableload.Loader;
import dev.tableload.report.LoadReport;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.jdbcx.JdbcDataSource;

/** Loads the file that its argument names into a table of its own database. */
public class Application {
    public static void main(String[] arguments) throws SQLException {
        Path file = Path.of(arguments[0]);
        JdbcDataSource dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:nursery;DB_CLOSE_DELAY=-1");
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE plants (
                      plant_no int PRIMARY KEY, name varchar(40) NOT NULL, price numeric(7, 2),
                      in_stock int DEFAULT 0 NOT NULL, potted_on date)""");
        }

        try (Loader loader = Loader.on(dataSource)) {
            LoadReport report = loader.load(LoadSpec.from(file).into("plants").build());
            System.out.println(report.counts());
        }
    }
}
