package io.serac.plugin.inspect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.block.ArrayValueBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// `$files`, `$entries` and their kin: a row for each manifest entry.
final class FileListings
{
    private static final Map<FileFormat, Slice> FORMAT_NAMES = Maps.toMap(List.of(FileFormat.values()), format -> utf8Slice(format.name()));
    private static final ArrayType OFFSETS = new ArrayType(BIGINT);
    private static final ArrayType IDS = new ArrayType(INTEGER);

    private final InspectedTable table;
    private final MetricColumns columns;
    private final MetricFields metrics;

    private FileListings(InspectedTable table)
    {
        this.table = table;
        columns = MetricColumns.of(table.metadata());
        metrics = new MetricFields(table, columns);
    }

    /// The live entries of the wanted manifests.
    static Listing<ListedFile> files(InspectedTable table, Reach reach, Predicate<ManifestRef> wanted)
    {
        FileListings listings = new FileListings(table);
        List<Field<ListedFile>> fields = ImmutableList.<Field<ListedFile>>builder()
                .addAll(listings.fileFields(listings.metrics.typedBounds()))
                .add(listings.metrics.readable())
                .add(number("added_snapshot_id", BIGINT, EntryField.SNAPSHOT_ID))
                .add(number("file_sequence_number", BIGINT, EntryField.FILE_SEQUENCE_NUMBER))
                .add(number("data_sequence_number", BIGINT, EntryField.DATA_SEQUENCE_NUMBER))
                .add(extra("referenced_data_file", VARCHAR, Manifest.Extras::referencedPaths))
                .add(Field.number("pos", BIGINT, ListedFile::index))
                .add(Field.of("manifest_location", VARCHAR, ListedFile::manifestLocation))
                .add(number("first_row_id", BIGINT, EntryField.FIRST_ROW_ID))
                .add(number("content_offset", BIGINT, EntryField.CONTENT_OFFSET))
                .add(number("content_size_in_bytes", BIGINT, EntryField.CONTENT_SIZE))
                .build();
        return new Listing<>(fields, listings.rows(reach, wanted.and(manifest -> manifest.files().live() != 0), manifest -> Arrays.stream(manifest.liveEntries())));
    }

    /// All entries, also those that record a file's removal.
    static Listing<ListedFile> entries(InspectedTable table, Reach reach)
    {
        FileListings listings = new FileListings(table);
        List<Field<ListedFile>> fields = List.of(
                number("status", INTEGER, EntryField.STATUS),
                number("snapshot_id", BIGINT, EntryField.SNAPSHOT_ID),
                number("sequence_number", BIGINT, EntryField.DATA_SEQUENCE_NUMBER),
                number("file_sequence_number", BIGINT, EntryField.FILE_SEQUENCE_NUMBER),
                Field.row("data_file", listings.fileFields(listings.metrics.textBounds())),
                listings.metrics.readable());
        return new Listing<>(fields, listings.rows(reach, _ -> true, manifest -> IntStream.range(0, manifest.size())));
    }

    private Listing.Rows<ListedFile> rows(Reach reach, Predicate<ManifestRef> wanted, Function<Manifest, IntStream> entries)
    {
        return withMetrics -> table.manifests(reach, wanted, withMetrics ? Set.copyOf(columns.all()) : Set.of()).flatMap(manifest -> {
            ListedFile.Shared shared = new ListedFile.Shared(manifest, withMetrics ? columns : null);
            return entries.apply(manifest).mapToObj(index -> new ListedFile(shared, index));
        });
    }

    private List<Field<ListedFile>> fileFields(List<Field<ListedFile>> bounds)
    {
        return ImmutableList.<Field<ListedFile>>builder()
                .add(number("content", INTEGER, EntryField.CONTENT))
                .add(Field.of("file_path", VARCHAR, file -> file.entry().path()))
                .add(Field.of("file_format", VARCHAR, file -> FORMAT_NAMES.get(file.entry().format())))
                .add(Field.number("spec_id", INTEGER, file -> file.manifest().ref().specId()))
                .addAll(partition().stream().toList())
                .add(number("record_count", BIGINT, EntryField.RECORD_COUNT))
                .add(number("file_size_in_bytes", BIGINT, EntryField.FILE_SIZE))
                .addAll(metrics.counts())
                .addAll(bounds)
                .add(extra("key_metadata", VARBINARY, Manifest.Extras::keyMetadata))
                .add(extra("split_offsets", OFFSETS, Manifest.Extras::splitOffsets))
                .add(Field.of("equality_ids", IDS, FileListings::equalityIds))
                .add(number("sort_order_id", INTEGER, EntryField.SORT_ORDER_ID))
                .build();
    }

    private Optional<Field<ListedFile>> partition()
    {
        PartitionColumn partitions = new PartitionColumn(table);
        return partitions.field().map(field -> Field.of(field.name(), field.type(), file -> file.partition(partition -> field.value().apply(partitions.widen(partition)))));
    }

    private static @Nullable Block equalityIds(ListedFile file)
    {
        if (file.manifest().extras().equalityIds().isNull(file.index())) {
            return null;
        }
        List<Integer> ids = file.entry().equalityIds();
        return ArrayValueBuilder.buildArrayValue(IDS, ids.size(), elements -> ids.forEach(id -> INTEGER.writeInt(elements, id)));
    }

    private static Field<ListedFile> number(String name, Type type, EntryField field)
    {
        return Field.number(name, type, file -> file.manifest().number(field, file.index()));
    }

    private static Field<ListedFile> extra(String name, Type type, Function<Manifest.Extras, Block> block)
    {
        return Field.of(name, type, file -> readNativeValue(type, block.apply(file.manifest().extras()), file.index()));
    }
}
