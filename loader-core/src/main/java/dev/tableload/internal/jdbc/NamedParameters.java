package dev.tableload.internal.jdbc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;

/** Finds the parameters, such as {@code :table}, in Tableload's own statements. JDBI's parser takes 30 ms to start. */
final class NamedParameters implements SqlParser {
    /** Quoted text and PostgreSQL's {@code ::} are matched too, so that they are passed over. */
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|::|:(\\w+)");

    @Override
    public ParsedSql parse(String sql, StatementContext context) {
        ParsedSql.Builder parsed = ParsedSql.builder();
        int done = 0;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group(1) != null) {
                parsed.append(sql.substring(done, token.start())).appendNamedParameter(token.group(1));
                done = token.end();
            }
        }
        return parsed.append(sql.substring(done)).build();
    }

    @Override
    public String nameParameter(String name, StatementContext context) {
        return ":" + name;
    }
}
