package example;

import dev.tableload.Loader;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;

/** Takes a file of stock, and answers with the records that were rejected. */
@RestController
public class Uploads {
    private static final int ROOM = 1000;

    private final Loader loader;
    private final DataSource dataSource;
    private final JdbcTemplate jdbc;

    Uploads(Loader loader, DataSource dataSource, JdbcTemplate jdbc) {
        this.loader = loader;
        this.dataSource = dataSource;
        this.jdbc = jdbc;
    }

    @PostMapping("/stock")
    @Transactional(rollbackFor = IOException.class)
    public byte[] upload(@RequestParam("file") MultipartFile file) throws IOException {
        jdbc.update("INSERT INTO uploads VALUES (?)", file.getOriginalFilename());
        ByteArrayOutputStream rejects = new ByteArrayOutputStream();
        try (InputStream in = file.getInputStream()) {
            LoadSpec spec = LoadSpec.from(List.of(Source.of(file.getOriginalFilename(), in)))
                    .into("stock")
                    .rejectsTo(rejects)
                    .build();
            loader.load(DataSourceUtils.getConnection(dataSource), spec);
        }
        // This sees the new rows. If it throws, they are rolled back with everything else.
        if (jdbc.queryForObject("SELECT COALESCE(SUM(qty), 0) FROM stock", Long.class) > ROOM) {
            throw new LoadException("there is room for only " + ROOM + " items");
        }
        return rejects.toByteArray();
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.UNPROCESSABLE_ENTITY)
    public String refuse(LoadException e) {
        return e.finding();
    }
}
