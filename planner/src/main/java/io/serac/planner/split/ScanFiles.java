package io.serac.planner.split;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.serac.planner.schema.Partition;
import io.serac.planner.split.ScanFile.Deletes;
import io.serac.planner.split.ScanFile.Lineage;
import io.serac.planner.split.ScanFile.Part;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// A list of files in the form in which it is sent to a worker. A split may have thousands, which as JSON objects would cost more than reading them.
///
/// @param earliestKeys a position a file, if any file has one
@SuppressWarnings("ArrayRecordComponent")
public record ScanFiles(byte[] encoded, Optional<Block> earliestKeys)
{
    private static final List<FileFormat> FORMATS = List.of(FileFormat.values());

    private enum Tag
    {
        NULL, BOOLEAN, LONG, DOUBLE, DECIMAL, BYTES
    }

    /// @param keyType that of the files' earliest keys, if they can have any
    public static ScanFiles encode(List<ScanFile> files, Optional<Type> keyType)
    {
        DynamicSliceOutput out = new DynamicSliceOutput(200 * files.size());
        for (ScanFile file : files) {
            write(out, file.file());
            out.appendInt(file.partition().specId()).appendInt(file.partition().values().size());
            file.partition().values().forEach(value -> writeValue(out, value));
            out.appendLong(file.lineage().dataSequenceNumber()).appendLong(file.lineage().firstRowId()).appendLong(file.residual());
            out.appendInt(file.deletes().own().size());
            for (PositionDeleteFile delete : file.deletes().own()) {
                write(out, delete.file());
                out.appendLong(delete.offset()).appendLong(delete.length());
            }
            out.writeBoolean(file.deletes().sharedPositions());
            out.writeBoolean(file.deletes().equalities());
            out.appendInt(file.part().index()).appendInt(file.part().count());
        }
        return new ScanFiles(out.slice().getBytes(), keyType.map(type -> {
            BlockBuilder keys = type.createBlockBuilder(null, files.size());
            files.forEach(file -> writeNativeValue(type, keys, file.earliestKey().map(key -> readNativeValue(type, key, 0)).orElse(null)));
            return keys.build();
        }));
    }

    public List<ScanFile> decode()
    {
        SliceInput in = wrappedBuffer(encoded).getInput();
        List<ScanFile> files = new ArrayList<>();
        while (in.isReadable()) {
            int position = files.size();
            files.add(new ScanFile(
                    readFile(in),
                    new Partition(in.readInt(), readList(in, () -> readValue(in))),
                    new Lineage(in.readLong(), in.readLong()),
                    in.readLong(),
                    new Deletes(readList(in, () -> new PositionDeleteFile(readFile(in), in.readLong(), in.readLong())), in.readBoolean(), in.readBoolean()),
                    new Part(in.readInt(), in.readInt()),
                    earliestKeys.filter(keys -> !keys.isNull(position)).map(keys -> keys.getRegion(position, 1))));
        }
        return files;
    }

    public long retainedBytes()
    {
        return sizeOf(encoded) + earliestKeys.map(Block::getRetainedSizeInBytes).orElse(0L);
    }

    @Override
    public boolean equals(@Nullable Object other)
    {
        return other instanceof ScanFiles files && Arrays.equals(encoded, files.encoded);
    }

    @Override
    public int hashCode()
    {
        return Arrays.hashCode(encoded);
    }

    @Override
    public String toString()
    {
        List<ScanFile> files = decode();
        return files.isEmpty() ? "no files" : "%s files from %s".formatted(files.size(), files.getFirst().file().path());
    }

    private static void write(SliceOutput out, StoredFile file)
    {
        writeBytes(out, utf8Slice(file.path()));
        out.appendByte(file.format().ordinal()).appendLong(file.size()).appendLong(file.recordCount());
    }

    private static StoredFile readFile(SliceInput in)
    {
        return new StoredFile(readBytes(in).toStringUtf8(), FORMATS.get(in.readByte()), in.readLong(), in.readLong());
    }

    private static void writeValue(SliceOutput out, @Nullable Object value)
    {
        switch (value) {
            case null -> out.writeByte(Tag.NULL.ordinal());
            case Boolean flag -> out.appendByte(Tag.BOOLEAN.ordinal()).writeBoolean(flag);
            case Long number -> out.appendByte(Tag.LONG.ordinal()).writeLong(number);
            case Double number -> out.appendByte(Tag.DOUBLE.ordinal()).writeDouble(number);
            case BigInteger number -> writeBytes(out.appendByte(Tag.DECIMAL.ordinal()), wrappedBuffer(number.toByteArray()));
            default -> writeBytes(out.appendByte(Tag.BYTES.ordinal()), (Slice) value);
        }
    }

    private static @Nullable Object readValue(SliceInput in)
    {
        return switch (Tag.values()[in.readByte()]) {
            case NULL -> null;
            case BOOLEAN -> in.readBoolean();
            case LONG -> in.readLong();
            case DOUBLE -> in.readDouble();
            case DECIMAL -> new BigInteger(readBytes(in).getBytes());
            case BYTES -> readBytes(in).copy();
        };
    }

    private static void writeBytes(SliceOutput out, Slice bytes)
    {
        out.appendInt(bytes.length()).writeBytes(bytes);
    }

    private static Slice readBytes(SliceInput in)
    {
        return in.readSlice(in.readInt());
    }

    private static <T extends @Nullable Object> List<T> readList(SliceInput in, Supplier<T> element)
    {
        int size = in.readInt();
        List<T> list = new ArrayList<>(size);
        for (int index = 0; index < size; index++) {
            list.add(element.get());
        }
        return list;
    }
}
