package io.serac.plugin.batch;

import io.serac.plugin.read.ForeignTable;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.record;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Reads ORC and Avro files from Iceberg's Java library, and from writers that know nothing of Iceberg.
public class TestForeignFormats
{
    private static final Types.NestedField ID = optional(1, "id", Types.LongType.get());

    @Test
    public void testEqualityDeletesAcrossFormats()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("foreign_mixed", 2, ID, optional(2, "name", Types.StringType.get()));
        table.append(row(1L, "a"), row(2L, "b"), row(3L, "c"));
        commit(table, write(table, FileFormat.ORC, List.of(row(1L, "d"), row(2L, "e"), row(4L, "f"))));
        commit(table, write(table, FileFormat.AVRO, List.of(row(1L, "g"), row(2L, "h"), row(5L, "i"))));
        Schema key = table.table().schema().select("id");
        for (FileFormat format : List.of(FileFormat.ORC, FileFormat.AVRO)) {
            EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table.table()).deleteFileFormat(format).equalityFieldIds(new int[] {1}).equalityDeleteRowSchema(key).build()
                    .newEqualityDeleteWriter(newFile(table, format), table.table().spec(), null);
            try (writer) {
                writer.write(record(key.asStruct(), row(format == FileFormat.ORC ? 1L : 2L)));
            }
            table.commit(writer.toDeleteFile());
        }
        assertThat(table.column("SELECT name FROM %s")).containsExactly("c", "f", "i");
    }

    @Test
    public void testOrcStatisticsOfFloats()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("foreign_orc_floats", 2, ID, optional(2, "value", Types.DoubleType.get()));
        table.table().updateProperties().set("write.orc.bloom.filter.columns", "value").commit();
        commit(table, write(table, FileFormat.ORC, List.of(row(1L, Double.NaN), row(2L, 5.0))));
        commit(table, write(table, FileFormat.ORC, List.of(row(3L, 5.0), row(4L, Double.NaN))));
        commit(table, write(table, FileFormat.ORC, List.of(row(5L, -0.0), row(6L, -1.0))));
        assertThat(table.column("SELECT id FROM %s WHERE value = 5")).containsExactly(2L, 3L);
        assertThat(table.column("SELECT id FROM %s WHERE value <> 5")).containsExactly(1L, 4L, 5L, 6L);
        assertThat(table.column("SELECT id FROM %s WHERE value = 0")).containsExactly(5L);
        assertThat(table.column("SELECT id FROM %s WHERE value >= 0")).containsExactly(2L, 3L, 5L);
    }

    @Test
    public void testOrcTimestampBoundsCutToMilliseconds()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("foreign_orc_bounds", 2, ID, optional(2, "seen", Types.TimestampType.withoutZone()));
        DataFile file = write(table, FileFormat.ORC, List.of(row(1L, LocalDateTime.parse("1970-01-02T00:00:00.000100")), row(2L, LocalDateTime.parse("1970-01-02T00:00:00.000900"))));
        Map<Integer, ByteBuffer> cut = Map.of(2, Conversions.toByteBuffer(Types.LongType.get(), 86_400_000_000L));
        commit(table, DataFiles.builder(table.table().spec()).copy(file).withMetrics(new Metrics(2L, null, Map.of(2, 2L), Map.of(2, 0L), null, cut, cut)).build());
        table.append(row(3L, LocalDateTime.parse("1970-01-02T00:00:00.000500")));
        commit(table, write(table, FileFormat.ORC, List.of(row(4L, LocalDateTime.parse("1969-12-31T23:59:59.5")))));

        assertThat(table.column("SELECT id FROM %s WHERE seen > TIMESTAMP '1970-01-02 00:00:00.000600'")).containsExactly(2L);
        assertThat(table.column("SELECT count(*) FROM %s WHERE seen = TIMESTAMP '1970-01-02 00:00:00'")).containsExactly(0L);
        assertThat(table.column("SELECT max(seen) FROM %s")).containsExactly(LocalDateTime.parse("1970-01-02T00:00:00.000900"));
        assertThat(table.column("SELECT id FROM %s ORDER BY seen DESC LIMIT 1")).containsExactly(2L);
        // A filter agrees with what ORC gives back, which is a second later than what went in
        assertThat(table.column("SELECT id FROM %s WHERE seen = TIMESTAMP '1970-01-01 00:00:00.5'")).containsExactly(4L);
    }

    @Test
    public void testOrcWithoutFieldIds()
            throws IOException
    {
        ForeignTable table = mapped("foreign_orc_names", ID, optional(2, "born", Types.TimestampType.withoutZone()), optional(3, "seen", Types.TimestampType.withZone()));
        Path path = lake().root().resolve("plain.orc");
        TypeDescription type = TypeDescription.fromString("struct<born:date,ID:tinyint,seen:timestamp>");
        try (org.apache.orc.Writer writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(path.toUri()), OrcFile.writerOptions(new Configuration()).setSchema(type).useUTCTimestamp(true))) {
            VectorizedRowBatch batch = type.createRowBatch();
            batch.size = 1;
            ((LongColumnVector) batch.cols[0]).vector[0] = 2;
            ((LongColumnVector) batch.cols[1]).vector[0] = -7;
            ((TimestampColumnVector) batch.cols[2]).set(0, java.sql.Timestamp.from(Instant.parse("2024-05-06T07:08:09.123456Z")));
            writer.addRowBatch(batch);
        }
        adopt(table, path, 1);
        assertThat(table.column("SELECT format('%%s %%s %%s', renamed, CAST(born AS varchar), CAST(seen AS varchar)) FROM %s WHERE renamed = -7 AND seen > TIMESTAMP '2024-05-06 07:08:09 UTC'"))
                .containsExactly("-7 1970-01-03 00:00:00.000000 2024-05-06 07:08:09.123456 UTC");
    }

    @Test
    public void testAvroWithoutFieldIds()
            throws IOException
    {
        ForeignTable table = mapped(
                "foreign_avro_names",
                ID,
                optional(2, "suit", Types.StringType.get()),
                optional(3, "seen", Types.TimestampType.withoutZone()),
                optional(4, "price", Types.DecimalType.of(5, 2)));
        Path path = plainAvro(
                "plain.avro",
                """
                {"name": "unused", "type": {"type": "map", "values": ["int", "string", {"type": "array", "items": "double"}]}},
                {"name": "ID", "type": ["int", "null"]},
                {"name": "suit", "type": {"type": "enum", "name": "suit", "symbols": ["CLUBS", "HEARTS"]}},
                {"name": "seen", "type": {"type": "long", "logicalType": "timestamp-millis"}},
                {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}}
                """,
                """
                {"unused": {"a": {"array": [1.5]}, "b": {"string": "x"}}, "ID": {"int": 7}, "suit": "HEARTS", "seen": -1, "price": "ÿ"}
                """);
        adopt(table, path, 1);
        assertThat(table.column("SELECT format('%%s %%s %%s %%s', renamed, suit, CAST(seen AS varchar), price) FROM %s")).containsExactly("7 HEARTS 1969-12-31 23:59:59.999000 -0.01");
    }

    @DataProvider
    public static Object[][] unreadable()
    {
        return new Object[][] {
                {"recursive", "{\"name\": \"id\", \"type\": [\"null\", \"row\"]}", "{\"id\": null}", "the depth of the schema"},
                {"mistyped", "{\"name\": \"id\", \"type\": \"string\"}", "{\"id\": \"1\"}", "column 'id' is stored as \"string\", which cannot be read as bigint"},
        };
    }

    @Test(dataProvider = "unreadable")
    public void testUnreadableAvro(String name, String fields, String row, String message)
            throws IOException
    {
        ForeignTable table = mapped("foreign_avro_" + name, ID);
        adopt(table, plainAvro(name + ".avro", fields, row), 1);
        assertThatThrownBy(() -> table.column("SELECT * FROM %s")).hasMessageContaining(name + ".avro").hasMessageContaining(message);
    }

    private static Path plainAvro(String name, String fields, String row)
            throws IOException
    {
        org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser().parse("{\"type\": \"record\", \"name\": \"row\", \"fields\": [" + fields + "]}");
        Path path = lake().root().resolve(name);
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>()).setCodec(CodecFactory.bzip2Codec()).create(schema, path.toFile())) {
            writer.append(new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, row)));
        }
        return path;
    }

    /// Its `id` has been renamed since the mapping was made.
    private static ForeignTable mapped(String name, Types.NestedField... columns)
    {
        ForeignTable table = ForeignTable.create(name, 2, columns);
        table.table().updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.table().schema()))).commit();
        table.table().updateSchema().renameColumn("id", "renamed").commit();
        return table;
    }

    private static void adopt(ForeignTable table, Path file, long rowCount)
            throws IOException
    {
        commit(table, DataFiles.builder(table.table().spec()).withPath("file://" + file).withFileSizeInBytes(Files.size(file)).withRecordCount(rowCount).build());
    }

    private static void commit(ForeignTable table, DataFile file)
    {
        table.table().newAppend().appendFile(file).commit();
    }

    private static DataFile write(ForeignTable table, FileFormat format, List<List<Object>> rows)
            throws IOException
    {
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table.table()).dataFileFormat(format).build().newDataWriter(newFile(table, format), table.table().spec(), null);
        try (writer) {
            rows.forEach(row -> writer.write(record(table.table().schema().asStruct(), row)));
        }
        return writer.toDataFile();
    }

    private static EncryptedOutputFile newFile(ForeignTable table, FileFormat format)
    {
        return OutputFileFactory.builderFor(table.table(), 0, 0).format(format).build().newOutputFile();
    }
}
