package dev.tableload.internal.source.xml;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.typed.TypedSource;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** An XML document's records. It is read ahead, for which elements are records and for their fields. */
public final class XmlSource {
    private final Input input;
    private final List<String> path;

    /** What the document has at the path, and right below it. */
    private final Map<String, Long> children = new LinkedHashMap<>();

    private final Map<String, Long> grandchildren = new LinkedHashMap<>();

    private long places;
    private boolean childrenHaveParts;

    /** How many elements are above a record, and the headers. */
    private int depth;

    private final Set<String> fields = new LinkedHashSet<>();

    private final Set<String> repeated = new HashSet<>();

    private XmlSource(Input input, @Nullable String records) {
        this.input = input;
        this.path = new ArrayList<>(Arrays.asList(StringUtils.split(requireNonNullElse(records, ""), '/')));
        path.replaceAll(name -> name.substring(name.indexOf(':') + 1));
    }

    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected) {
        if (reading.encoding() != null) {
            throw new LoadException(input.name()
                    + ": an XML file names its own encoding; leave out --encoding, or mend its first line");
        }
        XmlSource source = new XmlSource(input, reading.records());
        try {
            source.findRecords(reading.records() != null);
            source.findFields(expected);
        } catch (IOException e) {
            throw input.failure(e);
        } catch (LoadException e) {
            throw new LoadException(input.name() + ": " + e.finding(), e);
        }
        return TypedSource.open(input, source::cursor, null, reading, expected);
    }

    private XmlRecords document() throws IOException {
        return new XmlRecords(new BufferedInputStream(input.unpacked().stream(), 1 << 16));
    }

    private boolean isOnPath(List<String> names) {
        return names.size() >= path.size() && names.subList(0, path.size()).equals(path);
    }

    /** The children of the path's elements are the records, if they are alike. A path may also name the records themselves. */
    private void findRecords(boolean stated) throws IOException {
        try (XmlRecords xml = document()) {
            for (List<String> names; (names = xml.nextElement()) != null; ) {
                if (names.size() == 1 && (path.isEmpty() || !path.get(0).equals(names.get(0)))) {
                    path.add(0, names.get(0));
                }
                int below = isOnPath(names) ? names.size() - path.size() : -1;
                places += below == 0 ? 1 : 0;
                childrenHaveParts |= below > 1 || (below == 1 && xml.hasAttributes());
                if ((below == 1 && children.size() < Records.MAX_FIELDS)
                        || (below == 2 && grandchildren.size() < Records.MAX_FIELDS)) {
                    (below == 1 ? children : grandchildren)
                            .merge(String.join("/", names.subList(path.size(), names.size())), 1L, Long::sum);
                }
            }
        }
        String place = "/" + String.join("/", path);
        if (places == 0) {
            throw new LoadException("there is no element at " + place + "; check --records, whose letter case matters");
        }
        boolean alike =
                children.size() <= 1 && (childrenHaveParts || (places == 1 && !(stated && children.containsValue(1L))));
        boolean isWrapper = children.size() == 1
                && children.containsValue(1L)
                && grandchildren.values().stream().anyMatch(count -> count > 1);
        if (places == 1
                && ((!stated && isWrapper)
                        || (children.size() > 1
                                && (!stated || children.values().stream().anyMatch(count -> count > 1))))) {
            Map<String, Long> all = new LinkedHashMap<>(children);
            all.putAll(
                    isWrapper || children.values().stream().allMatch(count -> count == 1) ? grandchildren : Map.of());
            Map.Entry<String, Long> commonest = Collections.max(all.entrySet(), Map.Entry.comparingByValue());
            throw new LoadException("it is not clear which elements are the records; say so, as with --records "
                    + Names.typed(commonest.getValue() > 1 ? place + "/" + commonest.getKey() : place));
        }
        depth = path.size() + (alike ? 1 : 0);
    }

    private @Nullable Map<String, @Nullable Object> next(XmlRecords xml) throws IOException {
        for (List<String> names; (names = xml.nextElement()) != null; ) {
            if (names.size() == depth && isOnPath(names)) {
                return xml.record().fields(repeated);
            }
        }
        return null;
    }

    private void findFields(ExpectedHeaders expected) throws IOException {
        try (XmlRecords xml = document()) {
            for (Map<String, @Nullable Object> record; (record = next(xml)) != null; ) {
                fields.addAll(record.keySet());
                if (fields.size() > Records.MAX_FIELDS) {
                    throw Header.tooWide("line", xml.line());
                }
            }
        }
        // The parts of an element that only a later record repeats are in its list.
        fields.removeIf(header -> IntStream.range(0, header.length())
                .anyMatch(at -> header.charAt(at) == '/' && repeated.contains(header.substring(0, at))));
        if (fields.isEmpty()) {
            fields.addAll(expected.columns());
        }
    }

    private Format.Cursor cursor() throws IOException {
        XmlRecords xml = document();
        List<FieldDef> definitions =
                fields.stream().map(header -> FieldDef.named(header).build()).toList();
        return new Format.Cursor() {
            @Override
            public List<FieldDef> fields() {
                return definitions;
            }

            @Override
            public long next(Format.Cells cells) throws IOException {
                Map<String, @Nullable Object> record = XmlSource.this.next(xml);
                if (record == null) {
                    return 0;
                }
                for (String header : fields) {
                    if (record.containsKey(header)) {
                        cells.value(record.get(header));
                    } else {
                        cells.absent();
                    }
                }
                return xml.line();
            }

            @Override
            public void close() throws IOException {
                xml.close();
            }
        };
    }
}
