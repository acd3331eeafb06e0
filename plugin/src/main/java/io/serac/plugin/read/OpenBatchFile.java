package io.serac.plugin.read;

import com.google.common.base.Suppliers;
import io.serac.planner.schema.Column;
import io.serac.plugin.batch.BatchFile;
import io.serac.plugin.batch.BatchReader;
import io.serac.reader.io.FileInput;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/// An ORC or Avro file of a table.
final class OpenBatchFile
        implements OpenFile
{
    interface Format
    {
        BatchFile open(FileInput input)
                throws IOException;
    }

    private final FileInput input;
    private final Supplier<BatchFile> file;
    private final String path;
    private final FieldMatcher fields;

    OpenBatchFile(FileInput input, Format format, String path, FieldMatcher fields)
    {
        this.input = input;
        this.path = path;
        this.fields = fields;
        file = Suppliers.memoize(() -> {
            try {
                return format.open(input);
            }
            catch (IOException | RuntimeException e) {
                throw input.failure("the schema", e);
            }
        });
    }

    @Override
    public void prefetch()
    {
        input.prefetch();
    }

    @Override
    public boolean has(Column column)
    {
        return new ColumnBinder(fields, file.get().schema(), path, (_, _) -> Optional.empty()).has(column);
    }

    @Override
    public Rows read(FileRequest request)
    {
        ColumnBinder binder = new ColumnBinder(fields, file.get().schema(), path, request.constants());
        return binder.read(request.columns(), columns ->
                new BoundRows(this, new BatchReader(input, file.get(), columns, binder.bind(request.filter()), request.part(), request.rows()), binder));
    }

    @Override
    public void close()
    {
        input.close();
    }
}
