package dev.tableload.internal.config;

import dev.tableload.schema.Deferral;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.ForeignKeyDef;
import dev.tableload.schema.IndexDef;
import dev.tableload.schema.KeyDef;
import java.util.List;
import java.util.Map;

/** An entity's unique keys, foreign keys and indexes, as a schema file has them. */
final class KeyFormat {
    private static final List<String> UNIQUE_KEYS = List.of("fields", "nullsEqual", "deferral");
    private static final List<String> FOREIGN_KEYS =
            List.of("fields", "parent", "parentFields", "onDelete", "onUpdate", "matchFull", "deferral");
    private static final List<String> INDEX_KEYS = List.of("fields", "descending", "unique", "sql");

    private KeyFormat() {}

    static void read(Node entity, EntityDef.Builder builder) {
        for (Node key : items(entity, "uniqueKeys", UNIQUE_KEYS)) {
            key.checked(() ->
                    builder.uniqueKey(new KeyDef(key.get("fields").texts(), flag(key, "nullsEqual"), deferral(key))));
        }
        for (Node key : items(entity, "foreignKeys", FOREIGN_KEYS)) {
            key.checked(() -> builder.foreignKey(new ForeignKeyDef(
                    key.get("fields").texts(),
                    key.get("parent").text(),
                    key.get("parentFields").texts(),
                    action(key, "onDelete"),
                    action(key, "onUpdate"),
                    flag(key, "matchFull"),
                    deferral(key))));
        }
        for (Node index : items(entity, "indexes", INDEX_KEYS)) {
            index.checked(() -> builder.index(new IndexDef(
                    texts(index, "fields"), texts(index, "descending"), flag(index, "unique"), index.text("sql"))));
        }
    }

    private static List<Node> items(Node entity, String name, List<String> known) {
        List<Node> items = entity.find(name).map(Node::list).orElse(List.of());
        items.forEach(item -> item.map(known));
        return items;
    }

    private static List<String> texts(Node node, String name) {
        return node.find(name).map(Node::texts).orElse(List.of());
    }

    private static boolean flag(Node node, String name) {
        return node.find(name).map(Node::bool).orElse(false);
    }

    private static Deferral deferral(Node key) {
        return key.find("deferral").map(node -> node.choice(Deferral.class)).orElse(Deferral.NONE);
    }

    private static ForeignKeyDef.Action action(Node key, String name) {
        return key.find(name)
                .map(node -> node.choice(ForeignKeyDef.Action.class))
                .orElse(ForeignKeyDef.Action.NO_ACTION);
    }

    static Map<String, Object> write(KeyDef key) {
        return new Entries()
                .put("fields", key.fields())
                .put("nullsEqual", key.nullsEqual(), false)
                .put("deferral", key.deferral(), Deferral.NONE)
                .map();
    }

    static Map<String, Object> write(ForeignKeyDef key) {
        return new Entries()
                .put("fields", key.fields())
                .put("parent", key.parent())
                .put("parentFields", key.parentFields())
                .put("onDelete", key.onDelete(), ForeignKeyDef.Action.NO_ACTION)
                .put("onUpdate", key.onUpdate(), ForeignKeyDef.Action.NO_ACTION)
                .put("matchFull", key.matchFull(), false)
                .put("deferral", key.deferral(), Deferral.NONE)
                .map();
    }

    static Map<String, Object> write(IndexDef index) {
        return new Entries()
                .put("fields", index.fields())
                .put("descending", index.descending())
                .put("unique", index.unique(), false)
                .put("sql", index.sql())
                .map();
    }
}
