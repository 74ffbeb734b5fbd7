package dev.tableload.internal.source;

/** What tells a source's content from any other's. Working out all of it may take as long as reading the source. */
public interface Fingerprint {
    /** How it begins, as far as that is known at once. If no earlier fingerprint begins so, the source is new. */
    String beginning();

    /** All of it; this waits until it is known. */
    String whole();

    /** Starts working it out in the background, if that has not happened yet. */
    void prefetch();
}
