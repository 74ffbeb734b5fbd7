package example;

import dev.tableload.spi.EditableRow;
import dev.tableload.spi.Processor;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/** Fills a missing number with the last one seen for the same key, else with a default. */
public final class GapFiller implements Processor<GapFiller.Settings> {
    public record Settings(String key, String field, BigDecimal defaultValue) {}

    private final Map<Object, Object> last = new HashMap<>();
    private Settings settings;

    @Override
    public String name() {
        return "gap filler";
    }

    @Override
    public Class<Settings> configuration() {
        return Settings.class;
    }

    @Override
    public void setUp(Settings settings, Fields fields) {
        this.settings = settings;
        fields.reads(settings.key());
        fields.writes(settings.field());
    }

    @Override
    public void process(EditableRow row) {
        Object key = row.get(settings.key());
        Object value = row.get(settings.field());
        if (value == null) {
            row.set(settings.field(), last.getOrDefault(key, settings.defaultValue()));
        } else {
            last.put(key, value);
        }
    }
}
