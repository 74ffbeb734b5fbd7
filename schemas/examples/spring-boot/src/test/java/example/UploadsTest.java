package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.multipart;

import dev.tableload.Loader;
import dev.tableload.Schemas;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.RejectQuery;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockMultipartFile;
import org.springframework.test.web.servlet.MockMvc;

@SpringBootTest(properties = "logging.level.root=warn")
@AutoConfigureMockMvc
class UploadsTest {
    @Autowired
    MockMvc web;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    Loader loader;

    private MockHttpServletResponse upload(String name, String text) throws Exception {
        return web.perform(multipart("/stock").file(new MockMultipartFile("file", name, null, text.getBytes(UTF_8))))
                .andReturn()
                .getResponse();
    }

    @Test
    void anUploadCommitsOrRollsBackWithItsTransaction() throws Exception {
        assertThat(upload("monday.csv", "sku;qty\nfern;3\nthyme;lots\n").getContentAsString())
                .isEqualTo("sku;qty;#problem\nthyme;lots;\"line 3: qty: \"\"lots\"\" is not a number\"\n");
        assertThat(upload("tuesday.csv", "sku,qty\nmaple,5000\nivy,none\n").getStatus())
                .isEqualTo(422);

        assertThat(jdbc.queryForList("SELECT sku FROM stock", String.class)).containsExactly("fern");
        assertThat(jdbc.queryForList("SELECT name FROM uploads", String.class)).containsExactly("monday.csv");
        assertThat(loader.ledger().loads(null, 9))
                .extracting(LoadRecord::source)
                .containsExactly("monday.csv");
        assertThat(loader.ledger().count(RejectQuery.all())).isEqualTo(1);
        assertThat(Schemas.toYaml(loader.describe(List.of("stock")))).contains("sku");
    }
}
