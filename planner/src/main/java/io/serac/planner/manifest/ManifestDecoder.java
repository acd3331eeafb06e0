package io.serac.planner.manifest;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.planner.manifest.ColumnMetrics.Count;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.UuidType;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.serac.planner.manifest.Longs.ABSENT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Decodes a manifest's Avro records straight into columns, skipping the metrics that nobody asked for.
final class ManifestDecoder
{
    static final ArrayType NUMBER_LIST = new ArrayType(BIGINT);

    private final ManifestRef ref;
    private final Layout layout;

    private final List<Longs.Builder> numbers = Stream.generate(Longs.Builder::new).limit(EntryField.values().length).toList();
    private final SparseBlockBuilder paths = new SparseBlockBuilder(VARCHAR);
    private final Longs.Builder formats = new Longs.Builder();
    private final Map<List<@Nullable Object>, Integer> partitions = new LinkedHashMap<>();
    private final Longs.Builder partitionIndexes = new Longs.Builder();
    private final SparseBlockBuilder splitOffsets = new SparseBlockBuilder(NUMBER_LIST);
    private final SparseBlockBuilder equalityIds = new SparseBlockBuilder(NUMBER_LIST);
    private final SparseBlockBuilder referencedPaths = new SparseBlockBuilder(VARCHAR);
    private final SparseBlockBuilder keyMetadata = new SparseBlockBuilder(VARBINARY);
    private final Longs.Builder metricsMaps = new Longs.Builder();
    private final Map<Column, ColumnMetrics.Builder> metrics = new HashMap<>();
    // A field id has several builders when scans of different schema versions see it with different types
    private final Map<Integer, List<ColumnMetrics.Builder>> metricsById = new HashMap<>();

    private final @Nullable Object[] tuple;
    private ByteBuffer scratch = ByteBuffer.allocate(256);
    private Slice formatName = Slices.EMPTY_SLICE;
    private int format;
    private int entry;
    private long nextRowId;

    private ManifestDecoder(ManifestRef ref, Layout layout, Set<Column> columns)
    {
        this.ref = ref;
        this.layout = layout;
        tuple = new Object[layout.fields().size()];
        nextRowId = ref.inherited().firstRowId();
        for (Column column : columns) {
            ColumnMetrics.Builder builder = new ColumnMetrics.Builder(column);
            metrics.put(column, builder);
            metricsById.computeIfAbsent(column.id(), _ -> new ArrayList<>()).add(builder);
        }
    }

    static AvroFile fetch(String path, FileIO io)
    {
        return AvroFile.fetch("Manifest", path, io);
    }

    static Manifest read(AvroFile file, ManifestRef ref, Layout layout, Set<Column> columns)
    {
        // Where there are counts they decide, as some writers record a wrong length
        if (ref.files().live() == ABSENT && file.bytes().length < ref.length()) {
            throw file.damaged("it has %s of its %s bytes".formatted(file.bytes().length, ref.length()), null);
        }
        ManifestDecoder decoder = new ManifestDecoder(ref, layout, columns);
        return file.decode(() -> {
            Step entryFields = Step.fields(file.schema(), decoder::field);
            file.forEachRecord(in -> decoder.readEntry(entryFields, in));
            return decoder.build();
        });
    }

    private void readEntry(Step entryFields, Decoder in)
            throws IOException
    {
        Arrays.fill(tuple, null);
        metricsMaps.set(entry, 0);
        entryFields.read(in);
        partitionIndexes.set(entry, partitions.computeIfAbsent(Arrays.asList(tuple.clone()), _ -> partitions.size()));
        checkState(number(EntryField.RECORD_COUNT) != ABSENT && number(EntryField.FILE_SIZE) >= 0 && formats.get(entry) != ABSENT, "an entry lacks a required field");
        inherit();
        entry++;
    }

    private void inherit()
    {
        ManifestRef.Inherited inherited = ref.inherited();
        fillIn(EntryField.CONTENT, FileContent.DATA.id());
        fillIn(EntryField.SNAPSHOT_ID, inherited.snapshotId());
        long status = number(EntryField.STATUS);
        long content = number(EntryField.CONTENT);
        checkState(status >= EntryField.EXISTING && status <= EntryField.DELETED, "an entry has unknown status %s", status);
        checkState(ref.deletes() ? content == 1 || content == 2 : content == 0, "an entry has unexpected content %s", content);
        if (inherited.sequenceNumber() == 0 || status == EntryField.ADDED) {
            fillIn(EntryField.DATA_SEQUENCE_NUMBER, inherited.sequenceNumber());
            fillIn(EntryField.FILE_SEQUENCE_NUMBER, inherited.sequenceNumber());
        }
        if (status == EntryField.DELETED) {
            return;
        }
        checkState(number(EntryField.DATA_SEQUENCE_NUMBER) != ABSENT, "an existing entry has no sequence number");
        if (nextRowId != ABSENT && number(EntryField.FIRST_ROW_ID) == ABSENT) {
            fillIn(EntryField.FIRST_ROW_ID, nextRowId);
            nextRowId += number(EntryField.RECORD_COUNT);
        }
    }

    private long number(EntryField field)
    {
        return numbers.get(field.ordinal()).get(entry);
    }

    private void fillIn(EntryField field, long value)
    {
        if (number(field) == ABSENT) {
            numbers.get(field.ordinal()).set(entry, value);
        }
    }

    private Manifest build()
    {
        int size = entry;
        List<Longs> columns = numbers.stream().map(column -> column.build(size)).toList();
        int[] live = IntStream.range(0, size).filter(index -> columns.get(EntryField.STATUS.ordinal()).get(index) != EntryField.DELETED).toArray();
        checkState(live.length >= ref.files().live(), "it has %s live entries where the manifest list counts %s", live.length, ref.files().live());
        Block pathBlock = paths.build(size);
        Longs entryFormats = formats.build(size);
        checkState(size == 0 || !pathBlock.hasNull(), "an entry has no path");
        Longs recordCounts = columns.get(EntryField.RECORD_COUNT.ordinal());
        return new Manifest(
                ref,
                size,
                live,
                columns,
                pathBlock,
                entryFormats,
                partitions.keySet().stream().map(values -> new Partition(ref.specId(), values)).toList(),
                partitionIndexes.build(size),
                new Manifest.Extras(splitOffsets.build(size), equalityIds.build(size), referencedPaths.build(size), keyMetadata.build(size), metricsMaps.build(size)),
                ImmutableMap.copyOf(Maps.transformValues(metrics, builder -> builder.build(size, live, recordCounts, entryFormats))));
    }

    private Step field(Schema.Field field, Schema schema)
    {
        int id = AvroFile.fieldId(field);
        return switch (id) {
            case 2 -> Step.fields(schema, this::field);
            case 100 -> in -> paths.set(entry, bytes(in));
            case 101 -> this::readFormat;
            case 102 -> Step.fields(schema, (partitionField, type) -> partitionField(schema, partitionField, type));
            case 108 -> present(Manifest.MetricsMap.COLUMN_SIZES, counts(schema, Count.BYTES));
            case 109 -> present(Manifest.MetricsMap.VALUE_COUNTS, counts(schema, Count.VALUES));
            case 110 -> present(Manifest.MetricsMap.NULL_VALUE_COUNTS, counts(schema, Count.NULLS));
            case 137 -> present(Manifest.MetricsMap.NAN_VALUE_COUNTS, counts(schema, Count.NANS));
            case 125 -> present(Manifest.MetricsMap.LOWER_BOUNDS, bounds(schema, false));
            case 128 -> present(Manifest.MetricsMap.UPPER_BOUNDS, bounds(schema, true));
            case 131 -> in -> keyMetadata.set(entry, bytes(in));
            case 132 -> numberList(schema, splitOffsets);
            case 135 -> numberList(schema, equalityIds);
            case 143 -> in -> referencedPaths.set(entry, bytes(in));
            default -> EntryField.withId(id)
                    .map(known -> numbers.get(known.ordinal()))
                    .<Step>map(column -> in -> column.set(entry, in.readLong()))
                    .orElse(Step.skip(schema));
        };
    }

    private void readFormat(Decoder in)
            throws IOException
    {
        Slice name = bytes(in);
        if (!name.equals(formatName) || name.length() == 0) {
            format = FileFormat.fromString(name.toStringUtf8()).ordinal();
            formatName = name.copy();
        }
        formats.set(entry, format);
    }

    private Step partitionField(Schema partition, Schema.Field field, Schema schema)
    {
        // Version 1 writers numbered partition fields anew in each spec, so the position is the surer guide
        int position = partition.getFields().size() == tuple.length
                ? field.pos()
                : Iterables.indexOf(layout.fields(), candidate -> candidate.id() == AvroFile.fieldId(field));
        if (position < 0) {
            return Step.skip(schema);
        }
        boolean decimal = "decimal".equals(schema.getProp("logicalType"));
        boolean uuid = "uuid".equals(schema.getProp("logicalType"));
        return in -> {
            Object value = switch (schema.getType()) {
                case BOOLEAN -> in.readBoolean();
                case INT, LONG -> in.readLong();
                case FLOAT -> (double) in.readFloat();
                case DOUBLE -> in.readDouble();
                case STRING -> uuid ? UuidType.javaUuidToTrinoUuid(UUID.fromString(in.readString())) : bytes(in).copy();
                case BYTES -> bytes(in).copy();
                case FIXED -> {
                    byte[] fixed = new byte[schema.getFixedSize()];
                    in.readFixed(fixed);
                    yield wrappedBuffer(fixed);
                }
                default -> throw new IOException("partition field %s has type %s".formatted(field.name(), schema.getType()));
            };
            tuple[position] = decimal ? new BigInteger(((Slice) value).getBytes()) : value;
        };
    }

    private Step present(Manifest.MetricsMap map, Step pairs)
    {
        return in -> {
            metricsMaps.set(entry, metricsMaps.get(entry) | (1 << map.ordinal()));
            pairs.read(in);
        };
    }

    private Step counts(Schema schema, Count count)
    {
        return metricsMap(schema, in -> {
            List<ColumnMetrics.Builder> builders = metricsById.get(in.readInt());
            long value = in.readLong();
            if (builders != null) {
                for (ColumnMetrics.Builder builder : builders) {
                    builder.setCount(count, entry, value);
                }
            }
        });
    }

    private Step bounds(Schema schema, boolean upper)
    {
        return metricsMap(schema, in -> {
            List<ColumnMetrics.Builder> builders = metricsById.get(in.readInt());
            if (builders == null) {
                in.skipBytes();
                return;
            }
            Slice bound = bytes(in);
            for (ColumnMetrics.Builder builder : builders) {
                builder.setBound(upper, entry, bound);
            }
        });
    }

    /// Metrics are optional, so a map in any shape but the specified list of pairs is passed over.
    private static Step metricsMap(Schema schema, Step pair)
    {
        boolean plainPairs = schema.getType() == Schema.Type.ARRAY
                && schema.getElementType().getType() == Schema.Type.RECORD
                && schema.getElementType().getFields().stream().map(field -> field.schema().isUnion() ? "" : field.name()).toList().equals(List.of("key", "value"));
        return plainPairs ? Step.elements(pair) : Step.skip(schema);
    }

    private Step numberList(Schema schema, SparseBlockBuilder lists)
    {
        List<Long> values = new ArrayList<>();
        Step elements = Step.elements(Step.optional(schema.getElementType(), _ -> in -> values.add(in.readLong())));
        return in -> {
            values.clear();
            elements.read(in);
            ((ArrayBlockBuilder) lists.at(entry)).buildEntry(builder -> values.forEach(value -> BIGINT.writeLong(builder, value)));
        };
    }

    /// Valid until the next call.
    private Slice bytes(Decoder in)
            throws IOException
    {
        scratch = in.readBytes(scratch);
        return wrappedBuffer(scratch.array(), 0, scratch.limit());
    }
}
