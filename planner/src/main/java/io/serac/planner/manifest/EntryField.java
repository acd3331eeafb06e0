package io.serac.planner.manifest;

import java.util.Arrays;
import java.util.Optional;

/// The numeric fields of a manifest entry, with their Iceberg field ids.
public enum EntryField
{
    STATUS(0),
    SNAPSHOT_ID(1),
    DATA_SEQUENCE_NUMBER(3),
    FILE_SEQUENCE_NUMBER(4),
    RECORD_COUNT(103),
    FILE_SIZE(104),
    CONTENT(134),
    SORT_ORDER_ID(140),
    FIRST_ROW_ID(142),
    CONTENT_OFFSET(144),
    CONTENT_SIZE(145);

    public static final int EXISTING = 0;
    public static final int ADDED = 1;
    public static final int DELETED = 2;

    private final int fieldId;

    EntryField(int fieldId)
    {
        this.fieldId = fieldId;
    }

    static Optional<EntryField> withId(int fieldId)
    {
        return Arrays.stream(values()).filter(field -> field.fieldId == fieldId).findFirst();
    }
}
