package io.serac.plugin.read;

import com.google.common.base.Suppliers;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.serac.plugin.table.TableVersion;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static java.util.Objects.requireNonNull;

/// The fields that a table's files may hold: the scanned schema's, those of other versions, and Iceberg's reserved ones.
public final class TableSchema
{
    private static final Schema RESERVED = new Schema(
            MetadataColumns.DELETE_FILE_PATH,
            MetadataColumns.DELETE_FILE_POS,
            MetadataColumns.ROW_ID,
            MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

    private final TableVersion version;
    private final TypeManager typeManager;
    private final Schema current;
    private final Supplier<List<Schema>> all;
    private final Supplier<Optional<NameMapping>> nameMapping = Suppliers.memoize(this::parseNameMapping);

    TableSchema(TableVersion version, TypeManager typeManager)
    {
        this.version = version;
        this.typeManager = typeManager;
        current = version.schema();
        all = Suppliers.memoize(() -> Stream.concat(Stream.of(current, RESERVED), version.schemas().former().stream().map(SchemaParser::fromJson)).toList());
    }

    public NestedField field(int id)
    {
        return requireNonNull(schemaWith(id).findField(id));
    }

    Column keyColumn(int id)
    {
        return Column.find(schemaWith(id), id, typeManager)
                .orElseThrow(() -> new TrinoException(ICEBERG_INVALID_METADATA, "Table %s has an equality delete on field %s, which is inside a list or a map".formatted(version.name(), id)));
    }

    /// What the field may be called in a file that has no field ids. Without a name mapping, that is its name now.
    public Collection<String> namesInFiles(NestedField field)
    {
        if (nameMapping.get().isEmpty() || RESERVED.findField(field.fieldId()) != null) {
            return List.of(field.name());
        }
        MappedField mapped = nameMapping.get().get().find(field.fieldId());
        return mapped == null ? List.of() : mapped.names();
    }

    /// The value of a field in rows that were written before it existed.
    public static NullableValue initialDefault(NestedField field, Type type)
    {
        Object value = field.initialDefault();
        return new NullableValue(type, value == null ? null : Values.fromIceberg(type, value));
    }

    private Schema schemaWith(int id)
    {
        if (current.findField(id) != null) {
            return current;
        }
        return all.get().stream()
                .filter(schema -> schema.findField(id) != null)
                .findFirst()
                .orElseThrow(() -> new TrinoException(ICEBERG_INVALID_METADATA, "No schema of table %s has field %s, which a delete file names".formatted(version.name(), id)));
    }

    private Optional<NameMapping> parseNameMapping()
    {
        try {
            return version.schemas().nameMapping().map(NameMappingParser::fromJson);
        }
        catch (RuntimeException e) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Property %s of table %s is not a valid name mapping".formatted(TableProperties.DEFAULT_NAME_MAPPING, version.name()), e);
        }
    }
}
