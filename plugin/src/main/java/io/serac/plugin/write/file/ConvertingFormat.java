package io.serac.plugin.write.file;

import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.plugin.spatial.StoredShapes;
import io.serac.writer.WrittenFile;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.serac.plugin.batch.NestedBlocks.UNCHANGED;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Writes columns whose pages are not what files hold: `unknown` fields are left out, and shapes become plain WKB.
final class ConvertingFormat
        implements FormatWriter.Factory
{
    private record Stored(NestedField field, UnaryOperator<Block> conversion) {}

    /// @param kept the index that each of `fields` has among the given ones
    private record StoredFields(List<NestedField> fields, List<Integer> kept, List<UnaryOperator<Block>> conversions)
    {
        boolean unchanged(List<NestedField> given)
        {
            return kept.size() == given.size() && conversions.stream().allMatch(conversion -> conversion == UNCHANGED);
        }

        Block[] convert(IntFunction<Block> blocks)
        {
            return IntStream.range(0, kept.size()).mapToObj(index -> conversions.get(index).apply(blocks.apply(kept.get(index)))).toArray(Block[]::new);
        }
    }

    private final FormatWriter.Factory format;
    private final StoredFields columns;

    private ConvertingFormat(FormatWriter.Factory format, StoredFields columns)
    {
        this.format = format;
        this.columns = columns;
    }

    /// @param formats makes the writers of the stored columns
    static FormatWriter.Factory of(List<NestedField> columns, TypeManager typeManager, Function<List<NestedField>, FormatWriter.Factory> formats)
    {
        StoredFields stored = store(columns, typeManager);
        return stored.unchanged(columns) ? formats.apply(columns) : new ConvertingFormat(formats.apply(stored.fields()), stored);
    }

    @Override
    public FileFormat format()
    {
        return format.format();
    }

    @Override
    public FormatWriter create(OutputStream output)
    {
        return new Writer(format.create(output), columns);
    }

    @Override
    public long retainedBytes()
    {
        return format.retainedBytes();
    }

    @Override
    public void close()
    {
        format.close();
    }

    private static StoredFields store(List<NestedField> fields, TypeManager typeManager)
    {
        List<Integer> kept = IntStream.range(0, fields.size()).filter(index -> !(fields.get(index).type() instanceof Types.UnknownType)).boxed().toList();
        if (kept.isEmpty()) {
            throw unstorable(fields.getFirst());
        }
        List<Stored> stored = kept.stream().map(index -> store(fields.get(index), typeManager)).toList();
        return new StoredFields(stored.stream().map(Stored::field).toList(), kept, stored.stream().map(Stored::conversion).toList());
    }

    private static Stored store(NestedField field, TypeManager typeManager)
    {
        return switch (field.type()) {
            case Types.UnknownType _ -> throw unstorable(field);
            case Types.GeometryType _, Types.GeographyType _ -> new Stored(field, StoredShapes.of(field)::write);
            case Types.StructType struct when !struct.fields().isEmpty() -> {
                StoredFields children = store(struct.fields(), typeManager);
                yield children.unchanged(struct.fields()) ? new Stored(field, UNCHANGED) : new Stored(
                        withType(field, Types.StructType.of(children.fields())),
                        block -> NestedBlocks.withFields(block, children.convert(RowBlock.getRowFieldsFromBlock(block)::get)));
            }
            case Types.ListType list -> {
                Stored element = store(list.fields().getFirst(), typeManager);
                Types.ListType stored = list.isElementRequired()
                        ? Types.ListType.ofRequired(list.elementId(), element.field().type())
                        : Types.ListType.ofOptional(list.elementId(), element.field().type());
                yield new Stored(withType(field, stored), NestedBlocks.inElements(element.conversion()));
            }
            case Types.MapType map -> {
                Stored key = store(map.fields().getFirst(), typeManager);
                Stored value = store(map.fields().getLast(), typeManager);
                Types.MapType stored = map.isValueRequired()
                        ? Types.MapType.ofRequired(map.keyId(), map.valueId(), key.field().type(), value.field().type())
                        : Types.MapType.ofOptional(map.keyId(), map.valueId(), key.field().type(), value.field().type());
                yield new Stored(withType(field, stored), NestedBlocks.inEntries((MapType) IcebergTypes.inFiles(stored, typeManager), key.conversion(), value.conversion()));
            }
            default -> new Stored(field, UNCHANGED);
        };
    }

    private static NestedField withType(NestedField field, org.apache.iceberg.types.Type type)
    {
        return NestedField.from(field).ofType(type).build();
    }

    private static TrinoException unstorable(NestedField field)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot write '%s' of type unknown: a file can leave it out only of a row that has a field of another type".formatted(field.name()));
    }

    private record Writer(FormatWriter file, StoredFields columns)
            implements FormatWriter
    {
        @Override
        public void write(Page page, int[] positions, int offset, int length)
                throws IOException
        {
            write(page.copyPositions(positions, offset, length));
        }

        @Override
        public void write(Page page)
                throws IOException
        {
            file.write(new Page(page.getPositionCount(), columns.convert(page::getBlock)));
        }

        @Override
        public long estimatedFileBytes()
        {
            return file.estimatedFileBytes();
        }

        @Override
        public long retainedBytes()
        {
            return file.retainedBytes();
        }

        @Override
        public void flush()
                throws IOException
        {
            file.flush();
        }

        @Override
        public WrittenFile finish()
                throws IOException
        {
            return file.finish();
        }
    }
}
