package dev.tableload.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.row.LoadException;
import org.junit.jupiter.api.Test;

class BytesTest {
    @Test
    void moreThanACellCanPointToIsRefused() {
        Bytes bytes = new Bytes();
        bytes.append("kept");
        assertThatThrownBy(() -> bytes.reserve(255 << 20))
                .isInstanceOf(LoadException.class)
                .hasMessageContainingAll("255 MiB", "--batch-rows");
        assertThat(bytes.text(0, bytes.size)).isEqualTo("kept");
    }
}
