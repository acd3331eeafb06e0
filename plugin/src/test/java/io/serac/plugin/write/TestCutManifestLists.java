package io.serac.plugin.write;

import com.google.common.collect.Sets;
import io.serac.plugin.LocalFileIo;
import io.serac.plugin.read.ForeignTable;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.types.Types;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.serac.plugin.read.ForeignTable.row;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.run;
import static java.lang.Math.toIntExact;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// A list that ends between two blocks is a valid Avro file, and only its snapshot can tell that it is too short.
public class TestCutManifestLists
{
    private static final AtomicInteger TABLES = new AtomicInteger();

    /// How writers differ in their summaries.
    private enum Summary
    {
        WHOLE, NO_MANIFEST_COUNTS, NO_TOTALS, HIGH_TOTALS, ONLY_HIGH_TOTALS;

        String edit(String json)
        {
            String old = json.replace("\"manifests-", "\"unknown-");
            return switch (this) {
                case WHOLE -> json;
                case NO_MANIFEST_COUNTS -> old;
                case NO_TOTALS -> old.replace("\"total-", "\"former-");
                case HIGH_TOTALS -> json.replaceAll("(\"total-[a-z-]+\" ?: ?\")", "$17");
                case ONLY_HIGH_TOTALS -> HIGH_TOTALS.edit(old);
            };
        }
    }

    @DataProvider
    public static Object[][] cases()
    {
        return Sets.cartesianProduct(EnumSet.allOf(Summary.class), Set.of(true, false)).stream().map(List::toArray).toArray(Object[][]::new);
    }

    @Test(dataProvider = "cases")
    public void tellsACutListFromAWrongSummary(Summary summary, boolean endsWithDelete)
            throws IOException
    {
        ForeignTable table = ForeignTable.create("cut_list_" + TABLES.incrementAndGet(), 2, optional(1, "k", Types.IntegerType.get()));
        DataFile first = table.append(row(1), row(2));
        table.append(row(3));
        if (endsWithDelete) {
            table.commit(table.positionDeletes(List.of(first), 0));
        }
        editMetadata(table, summary::edit);

        Path list = LocalFileIo.path(table.table().currentSnapshot().manifestListLocation());
        List<Long> blockStarts = giveEachEntryABlock(list);
        byte[] whole = Files.readAllBytes(list);
        for (long length : blockStarts) {
            Files.write(list, Arrays.copyOf(whole, toIntExact(length)));
            for (String sql : List.of("SELECT count(*) FROM %s", "INSERT INTO %s VALUES 4")) {
                assertThatThrownBy(() -> run(sql.formatted(table.name()))).hasMessageContainingAll(list.getFileName().toString(), "cut short");
            }
        }
        Files.write(list, whole);
        run("INSERT INTO %s VALUES 4".formatted(table.name()));
        assertQuery("SELECT sum(k) FROM " + table.name(), endsWithDelete ? "9" : "10");
    }

    @Test
    public void missesNoOlderDeletes()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("cut_list_deletes", 2, optional(1, "k", Types.IntegerType.get()));
        DataFile file = table.append(row(1), row(2), row(3), row(4));
        IntStream.range(0, 3).forEach(position -> table.commit(table.positionDeletes(List.of(file), position)));
        editMetadata(table, Summary.NO_MANIFEST_COUNTS::edit);
        Path list = LocalFileIo.path(table.table().currentSnapshot().manifestListLocation());
        long newestDeleteEnd = giveEachEntryABlock(list).get(2);
        Files.write(list, Arrays.copyOf(Files.readAllBytes(list), toIntExact(newestDeleteEnd)));
        assertThatThrownBy(() -> run("SELECT * FROM cut_list_deletes")).hasMessageContainingAll(list.getFileName().toString(), "cut short");
    }

    @Test
    public void acceptsAWriterThatReportsNoRemovedDeletes()
            throws IOException
    {
        for (boolean compacts : List.of(false, true)) {
            ForeignTable table = ForeignTable.create("cut_list_" + TABLES.incrementAndGet(), 3, optional(1, "k", Types.IntegerType.get()));
            DataFile file = table.append(row(1), row(2), row(3));
            DeleteFile vector = table.deletionVector(file, 0);
            table.commit(vector);
            long read = table.table().currentSnapshot().snapshotId();
            if (compacts) {
                table.table().newRewrite().validateFromSnapshot(read).deleteFile(file).deleteFile(vector).addFile(table.write(List.of(row(2), row(3))).getFirst()).commit();
            }
            else {
                table.table().newRowDelta().validateFromSnapshot(read).removeDeletes(vector).addDeletes(table.deletionVector(file, 0, 1)).commit();
            }
            editMetadata(table, json -> Summary.NO_MANIFEST_COUNTS.edit(json)
                    .replaceAll("(?s)\"removed-delete-files\"(.*?\"total-delete-files\" ?: ?\")\\d", "\"unreported\"$1" + (compacts ? 1 : 2)));
            assertThat(Readers.table(table.name()).currentSnapshot().summary()).containsKey("unreported");
            run("INSERT INTO %s VALUES 4".formatted(table.name()));
            assertQuery("SELECT sum(k) FROM " + table.name(), compacts ? "9" : "7");
        }
    }

    private static void editMetadata(ForeignTable table, UnaryOperator<String> edit)
            throws IOException
    {
        Path metadata = LocalFileIo.path(((BaseTable) table.table()).operations().current().metadataFileLocation());
        Files.writeString(metadata, edit.apply(Files.readString(metadata)));
    }

    private static List<Long> giveEachEntryABlock(Path list)
            throws IOException
    {
        List<Long> starts = new ArrayList<>();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(list.toFile(), new GenericDatumReader<>());
                DataFileWriter<GenericRecord> writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>()).create(reader.getSchema(), bytes)) {
            for (GenericRecord entry : reader) {
                starts.add(writer.sync());
                writer.append(entry);
            }
        }
        Files.write(list, bytes.toByteArray());
        return starts;
    }
}
