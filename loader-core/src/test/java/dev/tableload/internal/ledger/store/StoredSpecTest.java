package dev.tableload.internal.ledger.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.spec.LoadSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredSpecTest {
    @Test
    void theHashesInReleasedLedgersStay() {
        assertThat(StoredSpec.settingsHash(LoadSpec.from(List.of()).build())).isEqualTo("132-f0e2bb26cc1ceba4");
        assertThat(StoredSpec.settingsHash(
                        LoadSpec.from(List.of()).nullMarker("NA").build()))
                .isEqualTo("147-1ad16879735ec71f");
    }

    @Test
    void aNewSettingChangesTheHashOnlyWhereItIsUsed() {
        Map<String, Object> defaults = Map.of("novel", true);
        assertThat(StoredSpec.settingsHash(defaults, defaults))
                .isEqualTo(StoredSpec.settingsHash(Map.of(), defaults))
                .isNotEqualTo(StoredSpec.settingsHash(Map.of("novel", false), defaults));
    }
}
