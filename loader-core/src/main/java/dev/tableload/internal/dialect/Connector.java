package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.DatabaseUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** How Tableload opens connections of its own. */
public interface Connector {
    /** The URL with what the database's own clients would take from the environment. */
    DatabaseUrl complete(DatabaseUrl url, Map<String, String> environment);

    /** The driver's settings. What the URL says overrides them. */
    Map<String, String> defaults(String url, Map<String, String> environment);

    Connection connect(String url, Properties settings) throws SQLException;
}
