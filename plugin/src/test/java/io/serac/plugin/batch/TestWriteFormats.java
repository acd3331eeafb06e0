package io.serac.plugin.batch;

import com.google.common.collect.Streams;
import io.serac.plugin.LocalFileIo;
import io.serac.plugin.read.ForeignTable;
import io.trino.Session;
import io.trino.spi.QueryId;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.batch.TestReadFormats.ALL_TYPES;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

/// Writes ORC and Avro tables, and reads them with Iceberg's Java library and the bundled connector.
public class TestWriteFormats
{
    private static final String SOME_ROWS = "SELECT * FROM (%s) WHERE id < 2000".formatted(ALL_TYPES);

    @DataProvider
    public static Object[] formats()
    {
        return new Object[] {"orc", "avro"};
    }

    @BeforeClass
    public void writeReference()
    {
        lake().rows("CREATE TABLE write_reference WITH (format_version = 3) AS " + SOME_ROWS);
    }

    @Test(dataProvider = "formats")
    public void testAllTypes(String format)
            throws IOException
    {
        String table = "write_types_" + format;
        lake().rows("CREATE TABLE %s WITH (format = '%s', format_version = 3) AS %s".formatted(table, format, SOME_ROWS));
        for (String catalog : List.of("lake", "bundled")) {
            assertThat(lake().runner().execute("SELECT * FROM %s.db.%s ORDER BY id".formatted(catalog, table)).getMaterializedRows())
                    .isEqualTo(lake().runner().execute("SELECT * FROM write_reference ORDER BY id").getMaterializedRows());
        }
        assertThat(records(table)).hasSize(2000).containsExactlyInAnyOrderElementsOf(records("write_reference"));

        DataFile file = onlyFile(table);
        DataFile parquet = onlyFile("write_reference");
        assertThat(file.format()).isEqualTo(FileFormat.fromString(format));
        assertThat(file.fileSizeInBytes()).isEqualTo(Files.size(LocalFileIo.path(file.location())));
        assertThat(file.valueCounts()).isEqualTo(parquet.valueCounts());
        assertThat(file.nullValueCounts()).isEqualTo(parquet.nullValueCounts());
        assertThat(file.nanValueCounts()).isEqualTo(parquet.nanValueCounts());
        assertThat(file.lowerBounds()).isNotEmpty().isEqualTo(parquet.lowerBounds());
        assertThat(file.upperBounds()).isEqualTo(parquet.upperBounds());
    }

    @Test(dataProvider = "formats")
    public void testPositionDeletes(String format)
            throws IOException
    {
        String table = "write_deletes_" + format;
        lake().rows("CREATE TABLE %s WITH (format = '%s', partitioning = ARRAY['regionkey'], sorted_by = ARRAY['name']) AS SELECT nationkey, name \"9 lives#\", name, regionkey FROM tpch.tiny.nation".formatted(table, format));
        lake().rows("DELETE FROM " + table + " WHERE nationkey % 3 = 0");
        lake().rows("UPDATE " + table + " SET nationkey = 100 WHERE \"9 lives#\" = 'CANADA' OR name = 'PERU'");

        assertThat(lake().rows("SELECT DISTINCT content, file_format FROM \"" + table + "$files\" ORDER BY 1"))
                .containsExactly(List.of(0, format.toUpperCase(ENGLISH)), List.of(1, format.toUpperCase(ENGLISH)));
        for (String catalog : List.of("lake", "bundled")) {
            assertThat(lake().rows("SELECT count(\"9 lives#\"), sum(nationkey) FROM %s.db.%s".formatted(catalog, table))).containsExactly(List.of(16L, 275L));
        }
        assertThat(records(table)).hasSize(16);
    }

    @DataProvider
    public static Object[][] codecs()
    {
        return new Object[][] {
                {"orc", "none"}, {"orc", "zlib"}, {"orc", "snappy"}, {"orc", "lz4"},
                {"avro", "uncompressed"}, {"avro", "gzip"}, {"avro", "snappy"},
        };
    }

    @Test(dataProvider = "codecs")
    public void testCodecs(String format, String codec)
            throws IOException
    {
        ForeignTable table = create("write_%s_%s".formatted(format, codec), format, optional(1, "text", Types.StringType.get()));
        table.table().updateProperties().set("write.%s.compression-codec".formatted(format), codec).commit();
        lake().rows("INSERT INTO %s VALUES rpad('', 20000, 'ab')".formatted(table.name()));

        assertThat(table.column("SELECT text FROM %s")).containsExactly("ab".repeat(10_000));
        assertThat(records(table.name())).containsExactly("Record(" + "ab".repeat(10_000) + ")");
        assertThat(onlyFile(table.name()).fileSizeInBytes() > 20_000).isEqualTo(Set.of("none", "uncompressed").contains(codec));
    }

    @Test
    public void testOrcBloomFilter()
    {
        // Every row group spans nearly all keys, so only a Bloom filter can rule it out
        String rows = "SELECT high * 10000 + low id, (high * 10000 + low) * 7919 % 100003 * 2 key FROM UNNEST(sequence(0, 9)) h(high), UNNEST(sequence(0, 9999)) l(low)";
        lake().rows("CREATE TABLE write_bloom WITH (format = 'ORC', orc_bloom_filter_columns = ARRAY['key'], orc_bloom_filter_fpp = 0.001) AS " + rows);
        assertThat(lake().value("SELECT id FROM write_bloom WHERE key = 15838")).isEqualTo(1L);

        Session bloom = Session.builder(lake().bundled()).setCatalogSessionProperty("bundled", "orc_bloom_filters_enabled", "true").build();
        QueryId query = lake().runner().executeWithPlan(bloom, "SELECT id FROM write_bloom WHERE key = 15839").queryId();
        assertThat(lake().runner().getCoordinator().getQueryManager().getFullQueryInfo(query).getQueryStats().getPhysicalInputPositions()).isZero();
    }

    @Test(dataProvider = "formats")
    public void testRefusals(String format)
            throws IOException
    {
        ForeignTable table = create(
                "write_refusals_" + format,
                format,
                optional(1, "code", Types.FixedType.ofLength(2)),
                optional(2, "items", Types.ListType.ofOptional(4, Types.StructType.of(required(5, "id", Types.IntegerType.get())))),
                optional(3, "seen", Types.TimestampNanoType.withoutZone()));
        String insert = "INSERT INTO " + table.name() + " (%s) SELECT %s";
        assertTrinoExceptionThrownBy(() -> lake().rows(insert.formatted("code", "X'01'"))).hasErrorCode(CONSTRAINT_VIOLATION).hasMessageContaining("column code");
        assertTrinoExceptionThrownBy(() -> lake().rows(insert.formatted("items", "ARRAY[ROW(NULL)]"))).hasErrorCode(CONSTRAINT_VIOLATION).hasMessageContaining("items.element.id");
        assertTrinoExceptionThrownBy(() -> lake().rows(insert.formatted("seen", "TIMESTAMP '2300-01-01 00:00:00'"))).hasErrorCode(NUMERIC_VALUE_OUT_OF_RANGE).hasMessageContaining("column seen");

        lake().rows(insert.formatted("code, items, seen", "X'0102', ARRAY[NULL, ROW(1)], TIMESTAMP '1969-12-31 23:59:58.999999999'"));
        assertThat(records(table.name())).containsExactly("Record([1, 2], [null, Record(1)], 1969-12-31T23:59:58.999999999)");
    }

    @Test
    public void testOrcRefusesTimestampThatItWouldChange()
    {
        assertTrinoExceptionThrownBy(() -> lake().rows("CREATE TABLE write_1969 WITH (format = 'ORC') AS SELECT TIMESTAMP '1969-12-31 23:59:59.5' seen"))
                .hasErrorCode(NOT_SUPPORTED)
                .hasMessageContaining("Column seen has a timestamp in the last second of 1969");
    }

    private static ForeignTable create(String name, String format, Types.NestedField... columns)
    {
        ForeignTable table = ForeignTable.create(name, 3, columns);
        table.table().updateProperties().set("write.format.default", format).commit();
        return table;
    }

    private static Table load(String table)
    {
        return lake().iceberg().loadTable(TableIdentifier.of("db", table));
    }

    private static DataFile onlyFile(String table)
            throws IOException
    {
        try (CloseableIterable<FileScanTask> tasks = load(table).newScan().includeColumnStats().planFiles()) {
            return getOnlyElement(tasks).file();
        }
    }

    /// Each row as text, with its bytes spelled out.
    private static List<String> records(String table)
            throws IOException
    {
        try (CloseableIterable<Record> records = IcebergGenerics.read(load(table)).build()) {
            return Streams.stream(records).map(record -> IntStream.range(0, record.size())
                            .mapToObj(index -> switch (record.get(index)) {
                                case ByteBuffer bytes -> Arrays.toString(ByteBuffers.toByteArray(bytes));
                                case byte[] bytes -> Arrays.toString(bytes);
                                case null, default -> String.valueOf(record.get(index));
                            })
                            .collect(joining(", ", "Record(", ")")))
                    .toList();
        }
    }
}
