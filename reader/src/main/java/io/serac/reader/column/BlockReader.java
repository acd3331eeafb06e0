package io.serac.reader.column;

import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.FileInput;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.serac.reader.io.DataException.checkData;

/// A projection, checked against the file and ready to read batches. It has no state.
public sealed interface BlockReader
{
    /// @param count the positions that the batch has at this depth: its rows, or the entries of the lists around the field
    Block read(Batch batch, int count);

    /// Adds the columns that it reads.
    void collectColumns(List<FileField.Primitive> columns);

    static BlockReader of(Projection projection, FileInput input)
    {
        return switch (projection) {
            case Projection.Primitive primitive -> new Values(primitive.field(), primitive.type(), Conversion.of(primitive, input));
            case Projection.Constant constant -> new Constant(constant.value());
            case Projection.RowPosition _ -> new RowPosition();
            case Projection.Struct struct -> nested(projection, struct.field(), struct.fields(), input);
            case Projection.ListOf list -> nested(projection, list.field(), List.of(list.element()), input);
            case Projection.MapOf map -> nested(projection, map.field(), List.of(map.key(), map.value()), input);
        };
    }

    private static BlockReader nested(Projection projection, FileField field, List<Projection> children, FileInput input)
    {
        List<BlockReader> readers = new ArrayList<>();
        List<FileField.Primitive> columns = new ArrayList<>();
        for (Projection child : children) {
            readers.add(of(child, input));
            readers.getLast().collectColumns(columns);
        }
        if (field instanceof FileField.Struct && !field.levels().nullable()) {
            return new RequiredStruct(readers);
        }
        // Any column beneath a field has its shape, and one that is read anyway comes for free
        FileField.Primitive witness = columns.isEmpty() ? firstColumn(field) : columns.getFirst();
        return witness == null ? new Constant(projection.type().createNullBlock()) : new Nested(field, projection.type(), witness, readers);
    }

    /// Null for a group without columns, of which the file holds nothing.
    static FileField.@Nullable Primitive firstColumn(FileField field)
    {
        return switch (field) {
            case FileField.Primitive primitive -> primitive;
            case FileField.Struct struct -> struct.fields().stream().map(BlockReader::firstColumn).filter(Objects::nonNull).findFirst().orElse(null);
            case FileField.ListOf list -> firstColumn(list.element());
            case FileField.MapOf map -> firstColumn(map.key());
        };
    }

    private static Block[] readAll(List<BlockReader> readers, Batch batch, int count)
    {
        Block[] blocks = new Block[readers.size()];
        for (int index = 0; index < blocks.length; index++) {
            blocks[index] = readers.get(index).read(batch, count);
        }
        return blocks;
    }

    private static void checkCount(int actual, int expected)
    {
        checkData(actual == expected, "its levels disagree with each other, or with those of the columns beside it");
    }

    record Values(FileField.Primitive field, Type type, Conversion conversion)
            implements BlockReader
    {
        @Override
        public Block read(Batch batch, int count)
        {
            LeafColumn column = batch.columns().column(field);
            return column.guard(() -> {
                Block block = column.read(batch, conversion, type);
                checkCount(block.getPositionCount(), count);
                return block;
            });
        }

        @Override
        public void collectColumns(List<FileField.Primitive> columns)
        {
            columns.add(field);
        }
    }

    record Constant(Block value)
            implements BlockReader
    {
        @Override
        public Block read(Batch batch, int count)
        {
            return RunLengthEncodedBlock.create(value, count);
        }

        @Override
        public void collectColumns(List<FileField.Primitive> columns) {}
    }

    record RowPosition()
            implements BlockReader
    {
        @Override
        public LongArrayBlock read(Batch batch, int count)
        {
            int[] rows = batch.rows().positions();
            long base = batch.columns().rowGroup().firstRow() + batch.start();
            long[] positions = new long[rows.length];
            for (int index = 0; index < rows.length; index++) {
                positions[index] = base + rows[index];
            }
            return new LongArrayBlock(count, Optional.empty(), positions);
        }

        @Override
        public void collectColumns(List<FileField.Primitive> columns) {}
    }

    record RequiredStruct(List<BlockReader> children)
            implements BlockReader
    {
        @Override
        public Block read(Batch batch, int count)
        {
            return RowBlock.fromFieldBlocks(count, readAll(children, batch, count));
        }

        @Override
        public void collectColumns(List<FileField.Primitive> columns)
        {
            children.forEach(child -> child.collectColumns(columns));
        }
    }

    /// A list, map or nullable struct, whose shape comes from the levels of the witness.
    record Nested(FileField field, Type type, FileField.Primitive witness, List<BlockReader> children)
            implements BlockReader
    {
        @Override
        public Block read(Batch batch, int count)
        {
            LeafColumn column = batch.columns().column(witness);
            return column.guard(() -> {
                Mask valid = column.validity(batch, field);
                checkCount(valid.length(), count);
                if (field instanceof FileField.Struct) {
                    return readStruct(batch, valid);
                }
                int[] offsets = column.offsets(batch, field, field instanceof FileField.MapOf map ? map.key() : ((FileField.ListOf) field).element(), count);
                Block[] entries = readAll(children, batch, offsets[count]);
                if (type instanceof MapType mapType) {
                    checkData(!entries[0].mayHaveNull() || IntStream.range(0, offsets[count]).noneMatch(entries[0]::isNull), "a map has a null key");
                    return MapBlock.fromKeyValueBlock(valid.validity(), offsets, entries[0], entries[1], mapType);
                }
                return ArrayBlock.fromElementBlock(count, valid.validity(), offsets, entries[0]);
            });
        }

        private Block readStruct(Batch batch, Mask valid)
        {
            Block[] fields = readAll(children, batch, valid.length());
            for (int index = 0; index < fields.length && !valid.isAll(); index++) {
                if (children.get(index) instanceof Constant || children.get(index) instanceof RowPosition) {
                    fields[index] = withNulls(fields[index], valid);
                }
            }
            return RowBlock.fromNotNullSuppressedFieldBlocks(valid.length(), valid.validity(), fields);
        }

        /// Trino wants the fields of a null struct to be null, which those from the file are already.
        private static Block withNulls(Block block, Mask valid)
        {
            ValueBlock values = block.getUnderlyingValueBlock();
            int[] ids = new int[valid.length()];
            Arrays.setAll(ids, position -> valid.get(position) ? block.getUnderlyingValuePosition(position) : values.getPositionCount());
            return DictionaryBlock.create(ids.length, values.copyWithAppendedNull(), ids);
        }

        @Override
        public void collectColumns(List<FileField.Primitive> columns)
        {
            int before = columns.size();
            children.forEach(child -> child.collectColumns(columns));
            if (columns.size() == before) {
                columns.add(witness);
            }
        }
    }
}
