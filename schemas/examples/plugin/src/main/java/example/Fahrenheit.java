package example;

import dev.tableload.schema.FieldType;
import dev.tableload.spi.RowFunction;
import java.math.BigDecimal;
import java.util.List;

/** {@code fahrenheit(celsius)}, for expressions. */
public final class Fahrenheit implements RowFunction {
    @Override
    public String name() {
        return "fahrenheit";
    }

    @Override
    public List<FieldType> parameters() {
        return List.of(FieldType.BIG_DECIMAL);
    }

    @Override
    public FieldType result() {
        return FieldType.BIG_DECIMAL;
    }

    @Override
    public Object apply(List<Object> arguments) {
        return ((BigDecimal) arguments.get(0)).multiply(new BigDecimal("1.8")).add(BigDecimal.valueOf(32));
    }
}
