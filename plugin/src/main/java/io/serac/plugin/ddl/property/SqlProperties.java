package io.serac.plugin.ddl.property;

import com.google.inject.Inject;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The properties of `WITH (...)` and `SET PROPERTIES`.
public record SqlProperties(NewTableConfig defaults, TypeManager typeManager)
        implements Extensions.Properties
{
    public static final String LOCATION = "location";
    public static final String PARTITIONING = "partitioning";
    public static final String SORTED_BY = "sorted_by";
    public static final String IDENTIFIER_FIELDS = "identifier_fields";
    public static final String FORMAT_VERSION = "format_version";
    static final String FORMAT = "format";
    static final String COMPRESSION_CODEC = "compression_codec";
    static final String DATA_LOCATION = "data_location";
    static final String OBJECT_STORE_LAYOUT = "object_store_layout_enabled";
    static final String TARGET_FILE_SIZE = "target_max_file_size";
    static final String ROW_GROUP_SIZE = "parquet_writer_row_group_size";
    static final String PARQUET_BLOOM_COLUMNS = "parquet_bloom_filter_columns";
    static final String ORC_BLOOM_COLUMNS = "orc_bloom_filter_columns";
    static final String ORC_BLOOM_FPP = "orc_bloom_filter_fpp";
    static final String MAX_COMMIT_RETRY = "max_commit_retry";
    static final String MAX_PREVIOUS_VERSIONS = "max_previous_versions";
    static final String DELETE_AFTER_COMMIT = "delete_after_commit_enabled";
    static final String EXTRA_PROPERTIES = "extra_properties";
    /// Trino cannot print a map in `SHOW CREATE TABLE`, so a table shows its extra properties as key and value pairs.
    static final String EXTRA_ENTRIES = "extra_properties_entries";

    /// The value of an existing table, as opposed to one that the user typed. `LIKE ... INCLUDING PROPERTIES` hands these
    /// to the new table, which must not take over the old one's folders.
    public record Inherited(Object value)
    {
        @Override
        public String toString()
        {
            return value.toString();
        }
    }

    @Inject
    public SqlProperties {}

    @Override
    public List<PropertyMetadata<?>> schema()
    {
        return List.of(stringProperty(LOCATION, "Folder for the schema's new tables", null, false));
    }

    @Override
    public List<PropertyMetadata<?>> view()
    {
        return List.of(stringProperty(LOCATION, "Folder for the view's metadata", null, false));
    }

    @Override
    public List<PropertyMetadata<?>> table()
    {
        return List.of(
                enumProperty(FORMAT, "Format of new data files", DataFormat.class, defaults.getFormat(), false),
                integerProperty(FORMAT_VERSION, "Version of the Iceberg format", defaults.getFormatVersion(), false),
                enumProperty(COMPRESSION_CODEC, "Compression of new data files", Compression.class, null, false),
                listProperty(PARTITIONING, "Partition fields"),
                listProperty(SORTED_BY, "Order of the rows in each file"),
                listProperty(IDENTIFIER_FIELDS, "Columns that together identify a row"),
                inheritableProperty(LOCATION, "Folder of the table", VARCHAR),
                inheritableProperty(DATA_LOCATION, "Folder for new data files", VARCHAR),
                booleanProperty(OBJECT_STORE_LAYOUT, "Spread data files over hashed prefixes", defaults.isObjectStoreLayout(), false),
                dataSizeProperty(TARGET_FILE_SIZE, "Size at which a data file is closed", null, false),
                dataSizeProperty(ROW_GROUP_SIZE, "Size at which a Parquet row group is closed", null, false),
                listProperty(PARQUET_BLOOM_COLUMNS, "Columns with Parquet bloom filters"),
                listProperty(ORC_BLOOM_COLUMNS, "Columns with ORC bloom filters"),
                doubleProperty(ORC_BLOOM_FPP, "False positive probability of ORC bloom filters", TableProperties.ORC_BLOOM_FILTER_FPP_DEFAULT, false),
                integerProperty(MAX_COMMIT_RETRY, "Retries of a commit that lost a race", defaults.getMaxCommitRetry(), false),
                integerProperty(MAX_PREVIOUS_VERSIONS, "Old metadata files to keep track of", defaults.getMaxPreviousVersions(), false),
                booleanProperty(DELETE_AFTER_COMMIT, "Delete the metadata files that are no longer tracked", defaults.getDeleteAfterCommit(), false),
                inheritableProperty(EXTRA_PROPERTIES, "Iceberg table properties, by their own names", new MapType(VARCHAR, VARCHAR, typeManager.getTypeOperators())),
                inheritableProperty(EXTRA_ENTRIES, "As extra_properties, in pairs of key and value", new ArrayType(new ArrayType(VARCHAR))));
    }

    /// An `array(varchar)` without nulls.
    public static PropertyMetadata<?> listProperty(String name, String description)
    {
        return new PropertyMetadata<>(name, description, new ArrayType(VARCHAR), List.class, List.of(), false, SqlProperties::strings, value -> value);
    }

    /// The value of a [#listProperty], empty if there is none.
    public static List<String> strings(@Nullable Object value)
    {
        List<?> elements = value == null ? List.of() : (List<?>) value;
        checkArgument(elements.stream().allMatch(Objects::nonNull), "elements cannot be null");
        return elements.stream().map(String.class::cast).toList();
    }

    private static PropertyMetadata<?> inheritableProperty(String name, String description, Type type)
    {
        return new PropertyMetadata<>(name, description, type, Object.class, null, false, value -> value, value -> value instanceof Inherited inherited ? inherited.value() : value);
    }
}
