package dev.tableload.spec;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.Reject;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spi.Filter;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one load. Start with {@link #from(Path)}.
 *
 * @param mappings for a column, the headers that it may be read from
 */
public record LoadSpec(
        List<Source> sources,
        @Nullable String table,
        @Nullable EntityDef entity,
        Map<String, List<String>> mappings,
        List<String> ignored,
        List<Step> steps,
        @Nullable Path plugins,
        Reading reading,
        Conversion conversion,
        Writing writing,
        Feed feed) {
    public LoadSpec {
        sources = List.copyOf(sources);
        mappings = Collections.unmodifiableMap(new LinkedHashMap<>(mappings));
        ignored = List.copyOf(ignored);
        steps = List.copyOf(steps);
        feed.requireFit(writing);
    }

    /** The steps of one kind, in order. */
    public <T extends Step> List<T> steps(Class<T> kind) {
        return steps.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public static Builder from(Path path) {
        return from(List.of(Source.of(path)));
    }

    public static Builder from(List<Source> sources) {
        return new Builder(sources);
    }

    /** Each method is an option of {@code tableload load}. Those that name a column or a marker can be repeated. */
    public static final class Builder {
        private final List<Source> sources;
        private final Map<String, List<String>> mappings = new LinkedHashMap<>();
        private final Map<String, String> within = new LinkedHashMap<>();
        private final Map<String, String> retire = new LinkedHashMap<>();
        private final List<String> expectations = new ArrayList<>();
        private @Nullable RejectLimit maxRemoved;
        private @Nullable String newer;
        private final List<String> ignored = new ArrayList<>();
        private final List<Step> steps = new ArrayList<>();
        private final List<String> nulls = new ArrayList<>();
        private final Map<String, String> patterns = new LinkedHashMap<>();
        private @Nullable String table;
        private @Nullable SchemaDef schema;
        private @Nullable String entity;
        private @Nullable Path plugins;
        private @Nullable String delimiter;
        private @Nullable Locale locale;
        private @Nullable Character quote = '"';
        private boolean quoteStated;
        private @Nullable Character escape;
        private @Nullable String comment;
        private @Nullable Charset encoding;
        private boolean header = true;
        private @Nullable Integer skip;
        private int headerRows = 1;
        private int skipFooter;
        private List<Integer> widths = List.of();
        private @Nullable Path layout;
        private List<String> fields = List.of();
        private boolean trim = true;
        private @Nullable ShortRows shortRows;
        private @Nullable DateOrder dateOrder;
        private @Nullable Integer yearFrom;
        private @Nullable Character decimal;
        private ZoneId zone = ZoneOffset.UTC;
        private boolean round;
        private boolean fillRequired;
        private boolean create;
        private Mode mode = Mode.APPEND;
        private List<String> key = List.of();
        private @Nullable RejectLimit maxRejects;
        private boolean keepFiltered = true;
        private @Nullable WriteMethod method;
        private @Nullable Integer batchRows;
        private boolean dryRun;
        private boolean again;
        private boolean resumable;
        private int writers = 1;
        private boolean exclusive;
        private @Nullable RejectsOutput rejectsOutput;
        private boolean ledger = true;
        private @Nullable String format;
        private @Nullable String sheet;
        private @Nullable String records;

        private Builder(List<Source> sources) {
            this.sources = sources;
        }

        /** {@code table} or {@code schema.table}. Default: the entity's name, else the file's. */
        public Builder into(String table) {
            this.table = table;
            return this;
        }

        /** Rules to lay over the table's own. */
        public Builder schema(SchemaDef schema) {
            this.schema = schema;
            return this;
        }

        /** Which entity of the schema. Default: the only one, else the one named like the table. */
        public Builder entity(String name) {
            this.entity = name;
            return this;
        }

        /** Creates the table if it is missing. */
        public Builder create(boolean create) {
            this.create = create;
            return this;
        }

        /** Default: {@link Mode#APPEND}. */
        public Builder mode(Mode mode) {
            this.mode = mode;
            return this;
        }

        /** The unique columns by which skip, upsert and sync find a row. Default: the primary key. */
        public Builder key(List<String> columns) {
            this.key = columns;
            return this;
        }

        /** Reads a column from a header of another name. Of several for one column, the last counts that the source has. */
        public Builder map(String column, String header) {
            mappings.merge(
                    column,
                    List.of(header),
                    (earlier, own) -> Stream.concat(
                                    earlier.stream().filter(other -> !other.equals(header)), own.stream())
                            .toList());
            return this;
        }

        /** Leaves a field out. */
        public Builder ignore(String header) {
            ignored.add(header);
            return this;
        }

        /** Names all fields by position, in place of the header's names; {@code -} leaves one out. */
        public Builder fields(List<String> names) {
            this.fields = names;
            return this;
        }

        public Builder step(Step step) {
            steps.add(step);
            return this;
        }

        /** Forgets the steps so far; for a replay that is to run others. */
        public Builder clearSteps() {
            steps.clear();
            return this;
        }

        /** Fills a missing value with an expression's. */
        public Builder defaultValue(String column, String expression) {
            return step(new Step.Default(column, expression));
        }

        /** Fills a missing value with the last one seen for the same key. */
        public Builder carry(String column, String... key) {
            return step(new Step.Carry(column, List.of(key)));
        }

        /** Computes a column. */
        public Builder set(String column, String expression) {
            return step(new Step.Compute(column, expression));
        }

        /** Edits a field's text before it is converted. In the expression, each name is a field's text. */
        public Builder clean(String column, String expression) {
            return step(new Step.Clean(column, expression));
        }

        /** Fills a column with the id of another table's row, found as in {@code product(sku=SKU)}. */
        public Builder lookup(String column, String tableAndKey) {
            return step(Step.Lookup.parse(column, tableAndKey));
        }

        /** Limits a sync to the table's rows that have this value, and rejects a record that has another. */
        public Builder within(String column, String value) {
            within.put(column, value);
            return this;
        }

        /** Has a sync set this column in the rows that the source lacks, and not delete them. */
        public Builder retire(String column, String expression) {
            retire.put(column, expression);
            return this;
        }

        /** Above this a sync fails. Default: a fifth of the rows, or ten if that is more. */
        public Builder maxRemoved(RejectLimit limit) {
            this.maxRemoved = limit;
            return this;
        }

        public Builder maxRemoved(long count) {
            return maxRemoved(new RejectLimit(BigDecimal.valueOf(count), false));
        }

        /** Has an upsert or a sync skip a row whose value in this column is less than the table's. */
        public Builder newer(String column) {
            this.newer = column;
            return this;
        }

        /** A condition on the counts, {@code sum(FIELD)} and {@code footer(N)}. Unless it holds, the load fails. */
        public Builder expect(String expression) {
            expectations.add(expression);
            return this;
        }

        /** Rejects a row that fails; unknown passes. */
        public Builder check(String expression) {
            return step(new Step.Rule(Reject.Kind.REJECTED, expression, null));
        }

        /** Rejects a row that fails. */
        public Builder check(Filter filter) {
            return step(new Step.JavaRule(Reject.Kind.REJECTED, filter));
        }

        /** Sets aside a row that fails, which is no error; unknown fails. */
        public Builder filter(String expression) {
            return step(new Step.Rule(Reject.Kind.FILTERED, expression, null));
        }

        /** Sets aside a row that fails, which is no error. */
        public Builder filter(Filter filter) {
            return step(new Step.JavaRule(Reject.Kind.FILTERED, filter));
        }

        /** Runs the processor of this name. */
        public Builder processor(String name, Map<String, ?> properties) {
            return step(new Step.Plugin(name, properties));
        }

        /** A folder of jars with processors and functions, beside those on the class path. */
        public Builder plugins(Path folder) {
            this.plugins = folder;
            return this;
        }

        /** Whether filtered records are kept in the ledger (the default), or only counted. */
        public Builder keepFiltered(boolean keep) {
            this.keepFiltered = keep;
            return this;
        }

        /** Gives a required number, text or boolean with no other default 0, '' or false. */
        public Builder fillRequired(boolean fill) {
            this.fillRequired = fill;
            return this;
        }

        /** Above this the load fails. Default: no limit. */
        public Builder maxRejects(RejectLimit limit) {
            this.maxRejects = limit;
            return this;
        }

        public Builder maxRejects(long count) {
            return maxRejects(new RejectLimit(BigDecimal.valueOf(count), false));
        }

        /** {@code csv}, {@code tsv}, {@code json}, {@code jsonl}, {@code xml}, {@code pgcopy}, {@code mysql} or a {@link dev.tableload.spi.Format}'s name. Default: by the file's name, else CSV. */
        public Builder format(String name) {
            this.format = name;
            return this;
        }

        /** A workbook's sheet. Default: the only one that is filled. */
        public Builder sheet(String name) {
            this.sheet = name;
            return this;
        }

        /** Where the records are in a JSON or XML document, such as {@code /features}. Default: the document itself. */
        public Builder records(String pointer) {
            this.records = pointer;
            return this;
        }

        /** Default: a comma, semicolon, tab or bar, whichever the file has. */
        public Builder delimiter(char delimiter) {
            return delimiter(String.valueOf(delimiter));
        }

        /** A separator of any script, and of up to 16 characters. */
        public Builder delimiter(String delimiter) {
            this.delimiter = delimiter;
            return this;
        }

        /** Default: {@code "}. Null turns quoting off. */
        public Builder quote(@Nullable Character quote) {
            this.quote = quote;
            this.quoteStated = true;
            return this;
        }

        /** What stands before a quote inside quotes. Default: another quote. */
        public Builder escape(char escape) {
            this.escape = escape;
            return this;
        }

        /** Lines that start with this are not data. */
        public Builder comment(String marker) {
            this.comment = marker;
            return this;
        }

        /** Default: UTF-8, or what a byte-order mark says. */
        public Builder encoding(Charset encoding) {
            this.encoding = encoding;
            return this;
        }

        /** Whether the file has a header. Default: it has. */
        public Builder header(boolean header) {
            this.header = header;
            return this;
        }

        /** Lines above the header. Default: the header is the line among the first 100 that best matches the columns. */
        public Builder skip(int lines) {
            this.skip = lines;
            return this;
        }

        /** Rows that are joined to make the names. Default: 1. */
        public Builder headerRows(int rows) {
            this.headerRows = rows;
            return this;
        }

        /** Records at the end that are not data. */
        public Builder skipFooter(int records) {
            this.skipFooter = records;
            return this;
        }

        /** Reads fixed-width fields of so many characters; a negative width is skipped. */
        public Builder widths(List<Integer> widths) {
            this.widths = widths;
            return this;
        }

        /** Reads fixed-width fields as a CSV file of {@code column,start,length} describes them. */
        public Builder layout(Path layout) {
            this.layout = layout;
            return this;
        }

        /** Text that means a missing value, as an empty field does. */
        public Builder nullMarker(String text) {
            nulls.add(text);
            return this;
        }

        /** Whether spaces around unquoted values are dropped. Default: they are. */
        public Builder trim(boolean trim) {
            this.trim = trim;
            return this;
        }

        public Builder shortRows(ShortRows policy) {
            this.shortRows = policy;
            return this;
        }

        /** Default: what the file's values prove. */
        public Builder dateOrder(DateOrder order) {
            this.dateOrder = order;
            return this;
        }

        /** The first of the hundred years that two-digit years stand for. Default: they are rejected. */
        public Builder yearFrom(int year) {
            this.yearFrom = year;
            return this;
        }

        /** How a column is spelled, for {@link java.time.format.DateTimeFormatter} or {@link java.text.DecimalFormat}; for a boolean, as {@code yes;no}. */
        public Builder pattern(String column, String pattern) {
            patterns.put(column, pattern);
            return this;
        }

        /** The language of the names of months and days. English ones are always read. */
        public Builder locale(Locale locale) {
            this.locale = locale;
            return this;
        }

        /** Default: a point, unless the file's values prove a comma. */
        public Builder decimal(char mark) {
            this.decimal = mark;
            return this;
        }

        /** The zone of timestamps that have none. Default: UTC. */
        public Builder zone(ZoneId zone) {
            this.zone = zone;
            return this;
        }

        /** Rounds a value that is finer than its column. Default: it is rejected. */
        public Builder round(boolean round) {
            this.round = round;
            return this;
        }

        /** Default: COPY where the table allows it. */
        public Builder method(WriteMethod method) {
            this.method = method;
            return this;
        }

        /** The most rows in a batch. It never changes the result. */
        public Builder batchRows(int rows) {
            this.batchRows = rows;
            return this;
        }

        /** Writes and rolls back, to find what a load would. */
        public Builder dryRun(boolean dryRun) {
            this.dryRun = dryRun;
            return this;
        }

        /** Loads a file that the ledger shows as loaded already. */
        public Builder again(boolean again) {
            this.again = again;
            return this;
        }

        /** Commits in parts, so that the same load goes on after a crash. */
        public Builder resumable(boolean resumable) {
            this.resumable = resumable;
            return this;
        }

        /** Connections that a resumable load sends its parts through. Default: 1. */
        public Builder writers(int writers) {
            this.writers = writers;
            return this;
        }

        /** Allows locking the table and its parents, to build indexes and foreign keys once, after the rows. */
        public Builder exclusive(boolean exclusive) {
            this.exclusive = exclusive;
            return this;
        }

        /** Also writes the rejected records to this file as the source had them, with the reason in a last field, {@code #problem}. */
        public Builder rejectsFile(Path file) {
            this.rejectsOutput = new RejectsOutput.ToFile(file);
            return this;
        }

        /** Like {@link #rejectsFile}, to a stream, which is not closed. */
        public Builder rejectsTo(OutputStream stream) {
            this.rejectsOutput = new RejectsOutput.ToStream(stream);
            return this;
        }

        /** False touches no table but the target. The load then needs a place for its rejects, and is not known as loaded later. */
        public Builder ledger(boolean ledger) {
            this.ledger = ledger;
            return this;
        }

        /** Builds the spec, or throws {@link IllegalArgumentException} if settings contradict each other. */
        public LoadSpec build() {
            return new LoadSpec(
                    sources,
                    table,
                    chosenEntity(),
                    mappings,
                    ignored,
                    steps,
                    plugins,
                    new Reading(
                            format,
                            sheet,
                            records,
                            delimiter,
                            quote,
                            quoteStated,
                            escape,
                            comment,
                            encoding,
                            header,
                            skip,
                            headerRows,
                            skipFooter,
                            widths,
                            layout,
                            fields,
                            trim),
                    new Conversion(
                            nulls,
                            shortRows,
                            dateOrder,
                            yearFrom,
                            patterns,
                            decimal,
                            zone,
                            round,
                            fillRequired,
                            locale),
                    new Writing(
                            create,
                            mode,
                            key,
                            maxRejects,
                            keepFiltered,
                            method,
                            batchRows,
                            dryRun,
                            again,
                            resumable,
                            writers,
                            exclusive,
                            rejectsOutput,
                            ledger),
                    new Feed(within, retire, maxRemoved, newer, expectations));
        }

        private @Nullable EntityDef chosenEntity() {
            if (schema == null) {
                if (entity != null) {
                    throw new IllegalArgumentException("an entity needs a schema; give one with --schema");
                }
                return null;
            }
            List<EntityDef> all = schema.entities();
            if (entity == null && all.size() == 1) {
                return all.get(0);
            }
            String name = entity != null ? entity : table == null ? "" : table.substring(table.lastIndexOf('.') + 1);
            return schema.entity(name)
                    .orElseThrow(() -> new IllegalArgumentException("the schema has the entities "
                            + all.stream().map(EntityDef::name).collect(joining(", ")) + "; choose one with --entity"));
        }
    }
}
