package dev.tableload.schema;

import java.util.List;
import java.util.Optional;

/** The entities of one schema file. {@code Schemas} reads and writes them. */
public record SchemaDef(List<EntityDef> entities) {
    public SchemaDef {
        entities = List.copyOf(entities);
        if (entities.isEmpty()) {
            throw new IllegalArgumentException("a schema needs at least one entity");
        }
        if (entities.stream().map(EntityDef::name).distinct().count() < entities.size()) {
            throw new IllegalArgumentException("two entities have the same name; rename one");
        }
    }

    public static SchemaDef of(EntityDef... entities) {
        return new SchemaDef(List.of(entities));
    }

    /** The entity of this name: exactly, else ignoring case. */
    public Optional<EntityDef> entity(String name) {
        return entities.stream()
                .filter(e -> e.name().equals(name))
                .findFirst()
                .or(() -> entities.stream()
                        .filter(e -> e.name().equalsIgnoreCase(name))
                        .findFirst());
    }
}
