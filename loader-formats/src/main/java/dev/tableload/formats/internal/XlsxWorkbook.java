package dev.tableload.formats.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.tableload.row.LoadException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * An .xlsx workbook, read with a streaming XML parser. Elements are known by their names alone, so Strict Open XML and any
 * prefix read alike. It is written here because the libraries either hold a sheet in memory or misread some of these parts.
 */
final class XlsxWorkbook implements Workbook {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    /** Sees the start of an element, inside one of this name. */
    private interface Visitor {
        void start(XMLStreamReader xml, String parent) throws XMLStreamException;
    }

    private record Relation(String type, String part) {}

    private final ZipFile zip;
    private final Map<String, ZipEntry> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Sheet> sheets = new ArrayList<>();
    private final Shared shared;

    /**
     * What all of a workbook's sheets rely on. It is read once for a load.
     *
     * @param uncomputed whether the program that wrote it asks for every formula to be computed on opening
     */
    record Shared(List<byte[]> strings, ExcelValues values, boolean uncomputed) {}

    XlsxWorkbook(Path file, @Nullable Shared known) throws IOException {
        this.zip = WorkbookCheck.open(file);
        try {
            if (known == null) {
                WorkbookCheck.run(zip);
            }
            zip.stream().forEach(entry -> parts.put(entry.getName().replace('\\', '/'), entry));
            String main = partOf(relations(""), "/officeDocument").orElse("xl/workbook.xml");
            Map<String, Relation> relations = relations(main);
            Set<String> flags = new HashSet<>();
            walk(main, (xml, parent) -> {
                Relation relation = xml.getLocalName().equals("sheet") ? relations.get(attribute(xml, "id")) : null;
                if (relation != null && relation.type.endsWith("/worksheet")) {
                    sheets.add(new Sheet(
                            attribute(xml, "name"), !attribute(xml, "state").matches("(?i).*hidden"), relation.part));
                }
                Stream.of("date1904", "fullCalcOnLoad")
                        .filter(flag -> attribute(xml, flag).matches("1|true"))
                        .forEach(flags::add);
            });
            this.shared = known != null
                    ? known
                    : new Shared(
                            strings(relations),
                            styles(relations, flags.contains("date1904")),
                            flags.contains("fullCalcOnLoad"));
        } catch (IOException | RuntimeException e) {
            zip.close();
            throw e;
        }
    }

    Shared shared() {
        return shared;
    }

    static String attribute(XMLStreamReader xml, String name) {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return "";
    }

    private static Optional<String> partOf(Map<String, Relation> relations, String type) {
        return relations.values().stream()
                .filter(relation -> relation.type.endsWith(type))
                .map(Relation::part)
                .findFirst();
    }

    /** What a part refers to, by id. */
    private Map<String, Relation> relations(String part) throws IOException {
        String folder = FilenameUtils.getPath(part);
        String list = folder + "_rels/" + FilenameUtils.getName(part) + ".rels";
        Map<String, Relation> relations = new LinkedHashMap<>();
        if (parts.containsKey(list)) {
            walk(list, (xml, parent) -> {
                String target = attribute(xml, "Target");
                relations.put(
                        attribute(xml, "Id"),
                        new Relation(
                                attribute(xml, "Type"),
                                String.valueOf(FilenameUtils.normalize(
                                        target.startsWith("/") ? target.substring(1) : folder + target, true))));
            });
        }
        return relations;
    }

    private XMLStreamReader open(String part) throws IOException, XMLStreamException {
        ZipEntry entry = parts.get(part);
        if (entry == null) {
            throw new LoadException(
                    "this is no .xlsx workbook, or it lacks its part " + part + "; save it again as .xlsx");
        }
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        return factory.createXMLStreamReader(zip.getInputStream(entry));
    }

    /** A visitor may read an element to its end. */
    private void walk(String part, Visitor visitor) throws IOException {
        try {
            Deque<String> open = new ArrayDeque<>(List.of(""));
            for (XMLStreamReader xml = open(part); xml.hasNext(); ) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT) {
                    String parent = open.getFirst();
                    open.push(xml.getLocalName());
                    visitor.start(xml, parent);
                }
                if (xml.isEndElement()) {
                    open.pop();
                }
            }
        } catch (XMLStreamException e) {
            throw new IOException(part + " is not valid XML", e);
        }
    }

    private List<byte[]> strings(Map<String, Relation> relations) throws IOException {
        List<byte[]> strings = new ArrayList<>();
        String part = partOf(relations, "/sharedStrings").orElse("xl/sharedStrings.xml");
        if (parts.containsKey(part)) {
            walk(part, (xml, parent) -> {
                if (xml.getLocalName().equals("si")) {
                    String text = text(xml);
                    strings.add((text.isBlank() ? "" : text).getBytes(UTF_8));
                }
            });
        }
        return strings;
    }

    /** Reads a string to its end. A phonetic run only helps to read the text, and is no part of it. */
    static String text(XMLStreamReader xml) throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        boolean phonetic = false;
        for (int depth = 1; depth > 0; ) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT && xml.getLocalName().equals("t")) {
                String run = xml.getElementText();
                text.append(phonetic ? "" : run);
            } else if (event == XMLStreamConstants.START_ELEMENT || event == XMLStreamConstants.END_ELEMENT) {
                depth += event == XMLStreamConstants.START_ELEMENT ? 1 : -1;
                phonetic ^= xml.getLocalName().equals("rPh");
            }
        }
        return unescaped(text.toString());
    }

    static String unescaped(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(code.group(1)))));
    }

    /** Conditional formats have number formats too, under ids that may be the same. */
    private ExcelValues styles(Map<String, Relation> relations, boolean from1904) throws IOException {
        Map<Integer, String> formats = new HashMap<>();
        List<Integer> styles = new ArrayList<>();
        String part = partOf(relations, "/styles").orElse("xl/styles.xml");
        if (parts.containsKey(part)) {
            walk(part, (xml, parent) -> {
                if (parent.equals("numFmts")) {
                    formats.put(NumberUtils.toInt(attribute(xml, "numFmtId")), attribute(xml, "formatCode"));
                } else if (parent.equals("cellXfs") && xml.getLocalName().equals("xf")) {
                    styles.add(NumberUtils.toInt(attribute(xml, "numFmtId")));
                }
            });
        }
        return new ExcelValues(from1904, styles, formats);
    }

    @Override
    public List<Sheet> sheets() {
        return sheets;
    }

    @Override
    public Rows rows(Sheet sheet) throws IOException {
        try {
            return new XlsxRows(open(sheet.place()), shared);
        } catch (XMLStreamException e) {
            throw new IOException("the sheet is not valid XML", e);
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
