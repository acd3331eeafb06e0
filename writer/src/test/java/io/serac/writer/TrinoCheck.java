package io.serac.writer;

import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.predicate.PredicateUtils;
import io.trino.parquet.reader.MetadataReader;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.schema.MessageType;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.parquet.ParquetTypeUtils.constructField;
import static io.trino.parquet.ParquetTypeUtils.getColumnIO;
import static io.trino.parquet.ParquetTypeUtils.getDescriptors;
import static org.assertj.core.api.Assertions.assertThat;

/// Reads a file with the reader of Trino's bundled connectors, and compares its blocks with what was written.
final class TrinoCheck
{
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.defaultOptions();

    private TrinoCheck() {}

    static void check(Path file, List<WriteField> fields, List<List<Object>> columns)
            throws IOException
    {
        try (ParquetReader reader = open(Files.readAllBytes(file), fields)) {
            int row = 0;
            for (SourcePage page = reader.nextPage(); page != null; page = reader.nextPage()) {
                row = RandomTable.assertPage(fields, page.getPage(), columns, row);
            }
            assertThat(row).isEqualTo(columns.getFirst().size());
        }
    }

    private static ParquetReader open(byte[] bytes, List<WriteField> fields)
            throws IOException
    {
        ParquetDataSource source = new AbstractParquetDataSource(new ParquetDataSourceId("test"), bytes.length, OPTIONS)
        {
            @Override
            protected void readInternal(long position, byte[] buffer, int offset, int length)
            {
                System.arraycopy(bytes, (int) position, buffer, offset, length);
            }
        };
        ParquetMetadata metadata = MetadataReader.readFooter(source, Optional.empty());
        MessageType schema = metadata.getFileMetaData().getSchema();
        Map<List<String>, ColumnDescriptor> leaves = getDescriptors(schema, schema);
        List<RowGroupInfo> rowGroups = PredicateUtils.getFilteredRowGroups(
                0,
                bytes.length,
                source,
                metadata,
                List.of(TupleDomain.all()),
                List.of(PredicateUtils.buildPredicate(schema, TupleDomain.all(), leaves, DateTimeZone.UTC)),
                leaves,
                DateTimeZone.UTC,
                1000,
                OPTIONS);
        MessageColumnIO columns = getColumnIO(schema, schema);
        return new ParquetReader(
                Optional.of(metadata.getFileMetaData().getCreatedBy()),
                fields.stream().map(field -> new Column(field.name(), constructField(field.type(), columns.getChild(field.name())).orElseThrow())).toList(),
                false,
                rowGroups,
                source,
                DateTimeZone.UTC,
                newSimpleAggregatedMemoryContext(),
                OPTIONS,
                RuntimeException::new,
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }
}
