package dev.tableload.internal.commit;

/** How a {@link UnitOfWork} ended. */
public sealed interface CommitResult {
    /** The rows are final, or are as soon as the transaction's owner commits. */
    record Committed() implements CommitResult {}

    /** All went well, and was undone on purpose. */
    record RolledBack() implements CommitResult {}

    /** The connection broke during the commit, and the database could not be asked afterwards. */
    record Unknown(RuntimeException cause) implements CommitResult {}
}
