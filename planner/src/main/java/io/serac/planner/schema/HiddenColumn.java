package io.serac.planner.schema;

import com.google.common.collect.Maps;
import io.trino.spi.type.Type;
import org.apache.iceberg.MetadataColumns;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.apache.iceberg.MetadataColumns.FILE_PATH;
import static org.apache.iceberg.MetadataColumns.PARTITION_COLUMN_ID;

/// Columns that describe where a row is stored. Their ids lie in Iceberg's reserved range.
public enum HiddenColumn
{
    PATH(FILE_PATH.fieldId(), "$path", VARCHAR),
    PARTITION(PARTITION_COLUMN_ID, "$partition", VARCHAR),
    FILE_MODIFIED_TIME(Integer.MAX_VALUE - 190, "$file_modified_time", TIMESTAMP_TZ_MILLIS),
    ROW_ID(MetadataColumns.ROW_ID.fieldId(), "$row_id", BIGINT),
    LAST_UPDATED_SEQUENCE_NUMBER(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), "$last_updated_sequence_number", BIGINT),
    /// The row's position in its file. Only the connector asks for it.
    POSITION(MetadataColumns.ROW_POSITION.fieldId(), "$position", BIGINT),
    /// Stands for every column that has a [Computation].
    COMPUTED(Integer.MAX_VALUE - 192, "$computed", BIGINT);

    private static final Map<Integer, HiddenColumn> BY_ID = Maps.uniqueIndex(List.of(values()), hidden -> hidden.column.id());

    @SuppressWarnings("ImmutableEnumChecker")
    private final Column column;

    HiddenColumn(int id, String name, Type type)
    {
        column = new Column(id, List.of(), name, type);
    }

    public static Optional<HiddenColumn> withId(int id)
    {
        return Optional.ofNullable(BY_ID.get(id));
    }

    /// Those that users can select.
    public static List<HiddenColumn> ofFormatVersion(int formatVersion)
    {
        if (formatVersion < 3) {
            return List.of(PARTITION, PATH, FILE_MODIFIED_TIME);
        }
        return List.of(PARTITION, PATH, ROW_ID, LAST_UPDATED_SEQUENCE_NUMBER, FILE_MODIFIED_TIME);
    }

    public boolean sameForWholeFile()
    {
        return this == PATH || this == PARTITION || this == FILE_MODIFIED_TIME;
    }

    public Column column()
    {
        return column;
    }
}
