package dev.tableload;

import dev.tableload.testing.Vendor;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every database must do alike. Each subclass runs once for each. */
@ParameterizedClass
@EnumSource(Vendor.class)
abstract class Contract extends OnDatabase {
    @Parameter
    Vendor vendor;

    @Override
    Vendor vendor() {
        return vendor;
    }
}
