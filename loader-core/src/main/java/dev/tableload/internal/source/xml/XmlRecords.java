package dev.tableload.internal.source.xml;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.row.LoadException;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Walks an XML document to its records, and reads each as its attributes and elements. It never reads a DTD or another file. */
final class XmlRecords implements Closeable {
    private static final int DEEPEST = 100;

    private final InputStream in;
    private final XMLStreamReader xml;
    /** The names of the open elements, from the root's. */
    private final List<String> open = new ArrayList<>();

    /** The record's text so far, without its tags. */
    private final StringBuilder allText = new StringBuilder();

    private long size;
    private int line;

    XmlRecords(InputStream in) throws IOException {
        this.in = in;
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // The JDK counts each &amp; against limits that are meant for a DTD's entities.
        List.of("totalEntitySizeLimit", "maxGeneralEntitySizeLimit")
                .forEach(limit -> factory.setProperty("http://www.oracle.com/xml/jaxp/properties/" + limit, 0));
        try {
            this.xml = factory.createXMLStreamReader(in);
        } catch (XMLStreamException e) {
            in.close();
            throw failure(e);
        }
    }

    private static IOException failure(XMLStreamException e) {
        if (e.getNestedException() instanceof IOException cause && !(cause instanceof CharConversionException)) {
            return cause;
        }
        String finding = String.valueOf(e.getMessage())
                .replaceFirst("(?s).*Message: ", "")
                .replaceFirst("\\.$", "");
        throw new LoadException(
                (e.getLocation() == null ? "" : "line " + e.getLocation().getLineNumber() + " is ") + "not valid XML: "
                        + finding
                        + (finding.contains("entity")
                                ? "; entities are not read, so write the characters themselves"
                                : finding.contains("prolog")
                                        ? "; if it has another format, give that with --format"
                                        : "; mend the file, or get it again"));
    }

    private int nextEvent() throws IOException {
        try {
            int event = xml.next();
            if (event == XMLStreamConstants.ENTITY_REFERENCE) {
                throw new XMLStreamException(
                        "the entity \"" + xml.getLocalName() + "\" is not declared", xml.getLocation());
            }
            return event;
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    /** Goes to the start of the next element, and gives the names down to it; null at the end. The list is used again. */
    @Nullable
    List<String> nextElement() throws IOException {
        while (xml.getEventType() != XMLStreamConstants.END_DOCUMENT) {
            int event = nextEvent();
            if (event == XMLStreamConstants.START_ELEMENT) {
                line = xml.getLocation().getLineNumber();
                open.add(xml.getLocalName());
                requireShallow(open.size());
                return open;
            }
            if (event == XMLStreamConstants.END_ELEMENT) {
                open.remove(open.size() - 1);
            }
        }
        return null;
    }

    private void requireShallow(int depth) {
        if (depth > DEEPEST) {
            throw new LoadException("line " + line + " nests deeper than the limit of " + DEEPEST + " elements");
        }
    }

    int line() {
        return line;
    }

    boolean hasAttributes() {
        return IntStream.range(0, xml.getAttributeCount()).anyMatch(this::isData);
    }

    private boolean isData(int attribute) {
        return !XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(xml.getAttributeNamespace(attribute));
    }

    /** Reads the current element to its end. */
    XmlElement record() throws IOException {
        size = 0;
        allText.setLength(0);
        XmlElement record = read(0, false);
        open.remove(open.size() - 1);
        return record;
    }

    private XmlElement read(int depth, boolean namedByAttribute) throws IOException {
        requireShallow(depth);
        count(8);
        Map<String, List<XmlElement>> parts = new LinkedHashMap<>();
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (isData(i) && !(namedByAttribute && xml.getAttributeLocalName(i).equals("name"))) {
                count(xml.getAttributeValue(i).length());
                parts.put(
                        "@" + xml.getAttributeLocalName(i),
                        List.of(new XmlElement(xml.getAttributeValue(i), Map.of())));
            }
        }
        int start = allText.length();
        boolean hasOwnText = false;
        for (int event; (event = nextEvent()) != XMLStreamConstants.END_ELEMENT; ) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                // As mysqldump writes a column.
                String name = xml.getLocalName().equals("field") ? xml.getAttributeValue(null, "name") : null;
                parts.computeIfAbsent(requireNonNullElse(name, xml.getLocalName()), unused -> new ArrayList<>(1))
                        .add(read(depth + 1, name != null));
            } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                count(xml.getTextLength());
                hasOwnText |= !xml.isWhiteSpace();
                allText.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
            }
        }
        // A text with markup in it includes the marked words.
        return new XmlElement(hasOwnText || (parts.isEmpty() && depth > 0) ? allText.substring(start) : "", parts);
    }

    private void count(int bytes) {
        size += bytes;
        if (size > Records.MAX_BYTES) {
            throw Records.tooLarge("line", line);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
