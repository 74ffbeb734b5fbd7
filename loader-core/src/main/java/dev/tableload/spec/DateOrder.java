package dev.tableload.spec;

/** Which comes first in {@code 04/07/2023}. */
public enum DateOrder {
    DMY,
    MDY
}
