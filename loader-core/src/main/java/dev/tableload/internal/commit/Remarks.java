package dev.tableload.internal.commit;

import java.util.ArrayList;
import java.util.List;

/** The notes and warnings that gather for a load's summary. */
public final class Remarks {
    private final List<String> notes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    public void note(String text) {
        notes.add(text);
    }

    public void warn(String text) {
        warnings.add(text);
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
