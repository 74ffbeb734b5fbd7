package example;

import dev.tableload.Loader;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Application {
    public static void main(String[] arguments) {
        SpringApplication.run(Application.class, arguments);
    }

    @Bean
    Loader loader(DataSource dataSource) {
        Loader loader = Loader.on(dataSource);
        loader.ledger().init(List.of());
        return loader;
    }
}
