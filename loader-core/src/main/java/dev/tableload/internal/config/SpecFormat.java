package dev.tableload.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.DateOrder;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.ShortRows;
import dev.tableload.spec.WriteMethod;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.commons.lang3.LocaleUtils;
import org.jspecify.annotations.Nullable;

/** A load's settings as a document: an entry of a job file, and the {@code spec} that the ledger keeps for replays. */
public final class SpecFormat {

    private record Setting(Function<LoadSpec, @Nullable Object> get, BiConsumer<LoadSpec.Builder, Node> set) {}

    private final Path folder;
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    /** Paths in documents are relative to the folder. */
    public SpecFormat(Path folder) {
        this.folder = folder;
        add("table", LoadSpec::table, (b, n) -> b.into(n.text()));
        add(
                "schema",
                s -> s.entity() == null ? null : SchemaFormat.write(SchemaDef.of(s.entity())),
                (b, n) -> b.schema(n.value() instanceof String ? SchemaFormat.read(path(n)) : SchemaFormat.read(n)));
        add("entity", s -> null, (b, n) -> b.entity(n.text()));
        add(
                "map",
                SpecFormat::mappings,
                (b, n) -> n.map()
                        .forEach((column, headers) -> (headers.value() instanceof List
                                        ? headers.texts()
                                        : List.of(headers.text()))
                                .forEach(header -> b.map(column, header))));
        add("ignore", LoadSpec::ignored, (b, n) -> n.texts().forEach(b::ignore));
        add(
                "steps",
                s -> s.steps().stream().map(StepFormat::write).toList(),
                (b, n) -> n.list().forEach(step -> StepFormat.read(step).forEach(b::step)));
        add(
                "plugins",
                s -> s.plugins() == null ? null : s.plugins().toAbsolutePath().toString(),
                (b, n) -> b.plugins(path(n)));
        addReading();
        addConversion();
        addWriting();
        addFeed();
    }

    /** A single header is written as itself, which is how stored hashes have it. */
    private static Map<String, Object> mappings(LoadSpec spec) {
        Map<String, Object> written = new LinkedHashMap<>();
        spec.mappings()
                .forEach((column, headers) -> written.put(column, headers.size() == 1 ? headers.get(0) : headers));
        return written;
    }

    /** Lookups and cleaning are written among the steps. Expectations and the limit concern one run, so a replay has neither. */
    private void addFeed() {
        add("lookup", s -> null, (b, n) -> StepFormat.read("lookup", n).forEach(b::step));
        add("clean", s -> null, (b, n) -> StepFormat.read("clean", n).forEach(b::step));
        add("within", s -> s.feed().within(), (b, n) -> n.pairs("VALUE").forEach(b::within));
        add("retire", s -> s.feed().retire(), (b, n) -> n.pairs("EXPRESSION").forEach(b::retire));
        add("newer", s -> s.feed().newer(), (b, n) -> b.newer(n.text()));
        add("maxRemoved", s -> null, (b, n) -> b.maxRemoved(n.as(RejectLimit::parse)));
        add("expect", s -> null, (b, n) -> n.texts().forEach(b::expect));
    }

    private void addReading() {
        add("format", s -> s.reading().format(), (b, n) -> b.format(n.text()));
        add("sheet", s -> s.reading().sheet(), (b, n) -> b.sheet(n.text()));
        add("records", s -> s.reading().records(), (b, n) -> b.records(n.text()));
        add(
                "delimiter",
                s -> s.reading().delimiter(),
                (b, n) -> b.delimiter(n.text().equals("tab") ? "\t" : n.text().replace("\\t", "\t")));
        add(
                "quote",
                s -> requireNonNullElse(s.reading().quote(), "none"),
                (b, n) -> b.quote(n.text().equals("none") || n.text().isEmpty() ? null : character(n)));
        add("escape", s -> s.reading().escape(), (b, n) -> b.escape(character(n)));
        add("comment", s -> s.reading().comment(), (b, n) -> b.comment(n.text()));
        add("encoding", s -> s.reading().encoding(), (b, n) -> b.encoding(charset(n)));
        add("header", s -> s.reading().header(), (b, n) -> b.header(n.bool()));
        add("skip", s -> s.reading().skip(), (b, n) -> b.skip(n.integer()));
        add("headerRows", s -> s.reading().headerRows(), (b, n) -> b.headerRows(n.integer()));
        add("skipFooter", s -> s.reading().skipFooter(), (b, n) -> b.skipFooter(n.integer()));
        add(
                "widths",
                s -> s.reading().widths(),
                (b, n) -> b.widths(n.list().stream().map(Node::integer).toList()));
        add("layout", s -> s.reading().layout(), (b, n) -> b.layout(path(n)));
        add("fields", s -> s.reading().fields(), (b, n) -> b.fields(n.texts()));
        add("trim", s -> s.reading().trim(), (b, n) -> b.trim(n.bool()));
    }

    private void addConversion() {
        add("nulls", s -> s.conversion().nulls(), (b, n) -> n.texts().forEach(b::nullMarker));
        add("shortRows", s -> s.conversion().shortRows(), (b, n) -> b.shortRows(n.choice(ShortRows.class)));
        add("dateOrder", s -> s.conversion().dateOrder(), (b, n) -> b.dateOrder(n.choice(DateOrder.class)));
        add("yearFrom", s -> s.conversion().yearFrom(), (b, n) -> b.yearFrom(n.integer()));
        add(
                "patterns",
                s -> s.conversion().patterns(),
                (b, n) -> n.map().forEach((column, pattern) -> b.pattern(column, pattern.text())));
        add("decimal", s -> s.conversion().decimal(), (b, n) -> b.decimal(character(n)));
        add("zone", s -> s.conversion().zone(), (b, n) -> b.zone(n.as(ZoneId::of)));
        add(
                "locale",
                s -> Optional.ofNullable(s.conversion().locale())
                        .map(Locale::toLanguageTag)
                        .orElse(null),
                (b, n) -> b.locale(n.as(tag -> LocaleUtils.toLocale(tag.replaceFirst("\\..*", "")))));
        add("round", s -> s.conversion().round(), (b, n) -> b.round(n.bool()));
        add("fillRequired", s -> s.conversion().fillRequired(), (b, n) -> b.fillRequired(n.bool()));
    }

    /** Only the mode and key are written: the others concern one run, and change no row. */
    private void addWriting() {
        add("mode", s -> s.writing().mode(), (b, n) -> b.mode(n.choice(Mode.class)));
        add("key", s -> s.writing().key(), (b, n) -> b.key(n.texts()));
        add("create", s -> null, (b, n) -> b.create(n.bool()));
        add("maxRejects", s -> null, (b, n) -> b.maxRejects(n.as(RejectLimit::parse)));
        add("keepFiltered", s -> null, (b, n) -> b.keepFiltered(n.bool()));
        add("method", s -> null, (b, n) -> b.method(n.choice(WriteMethod.class)));
        add("batchRows", s -> null, (b, n) -> b.batchRows(n.integer()));
        add("dryRun", s -> null, (b, n) -> b.dryRun(n.bool()));
        add("writers", s -> null, (b, n) -> b.writers(n.integer()));
        add("exclusive", s -> null, (b, n) -> b.exclusive(n.bool()));
        add("again", s -> null, (b, n) -> b.again(n.bool()));
        add("resumable", s -> null, (b, n) -> b.resumable(n.bool()));
        add("rejectsFile", s -> null, (b, n) -> b.rejectsFile(path(n)));
        add("ledger", s -> null, (b, n) -> b.ledger(n.bool()));
    }

    private void add(String name, Function<LoadSpec, @Nullable Object> get, BiConsumer<LoadSpec.Builder, Node> set) {
        settings.put(name, new Setting(get, set));
    }

    public Set<String> names() {
        return settings.keySet();
    }

    /** Applies a document's settings; {@code others} are keys that the caller reads itself. */
    public LoadSpec.Builder read(Node document, LoadSpec.Builder builder, String... others) {
        List<String> known = new ArrayList<>(names());
        known.addAll(List.of(others));
        document.map(known).forEach((name, node) -> {
            Setting setting = settings.get(name);
            if (setting != null) {
                setting.set.accept(builder, node);
            }
        });
        return builder;
    }

    /** The settings that decide what becomes of a row. */
    public Map<String, Object> write(LoadSpec spec) {
        Entries entries = new Entries();
        settings.forEach((name, setting) -> entries.put(name, setting.get.apply(spec)));
        return entries.map();
    }

    Path path(Node node) {
        return folder.resolve(node.text());
    }

    private static char character(Node node) {
        String text = node.text();
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (text.length() != 1) {
            throw node.error("\"" + text + "\" is not one character");
        }
        return text.charAt(0);
    }

    private static Charset charset(Node node) {
        try {
            return Charset.forName(node.text());
        } catch (IllegalArgumentException e) {
            throw node.error("\"" + node.text() + "\" is not an encoding; try UTF-8, windows-1252 or UTF-16");
        }
    }
}
