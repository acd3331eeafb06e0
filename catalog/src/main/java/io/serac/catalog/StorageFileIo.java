package io.serac.catalog;

import com.google.common.collect.Iterables;
import com.google.common.io.CountingOutputStream;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.spi.TrinoException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsBulkOperations;

import java.io.IOException;
import java.util.List;
import java.util.Map;

import static io.serac.catalog.CatalogErrors.onFile;
import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;

/// Iceberg's view of a [Storage]. Files keep their recorded spelling, since Iceberg writes it into new metadata.
final class StorageFileIo
        implements SupportsBulkOperations
{
    private final Storage storage;
    private final boolean moved;

    StorageFileIo(Storage storage, boolean moved)
    {
        this.storage = storage;
        this.moved = moved;
    }

    @Override
    public InputFile newInputFile(String path)
    {
        Location location = storage.resolve(path);
        return new Input(path, onFile("open", location, () -> storage.fileSystem().newInputFile(location)));
    }

    @Override
    public InputFile newInputFile(String path, long length)
    {
        Location location = storage.resolve(path);
        return new Input(path, onFile("open", location, () -> storage.fileSystem().newInputFile(location, length)));
    }

    @Override
    public OutputFile newOutputFile(String path)
    {
        return new Output(path, writable(path));
    }

    @Override
    public void deleteFile(String path)
    {
        deleteFiles(List.of(path));
    }

    @Override
    public void deleteFiles(Iterable<String> paths)
    {
        for (List<Location> batch : Iterables.partition(Iterables.transform(paths, this::writable), 1000)) {
            onFile("delete", batch.size() == 1 ? batch.getFirst() : "%s files such as %s".formatted(batch.size(), batch.getFirst()), () -> {
                storage.fileSystem().deleteFiles(batch);
                return batch;
            });
        }
    }

    @Override
    public Map<String, String> properties()
    {
        return Map.of();
    }

    private Location writable(String path)
    {
        if (moved) {
            throw new TrinoException(ICEBERG_UNSAFE_OPERATION, "Cannot change %s: its table was moved, and is read-only".formatted(path));
        }
        return storage.resolve(path);
    }

    private record Input(String location, TrinoInputFile file)
            implements InputFile
    {
        @Override
        public long getLength()
        {
            return onFile("read", file.location(), file::length);
        }

        @Override
        public SeekableInputStream newStream()
        {
            return new Reading(file.location(), onFile("read", file.location(), file::newStream));
        }

        @Override
        public boolean exists()
        {
            return onFile("read", file.location(), file::exists);
        }

        @Override
        public String toString()
        {
            return file.location().toString();
        }
    }

    /// An object store reports a missing file only at the first read.
    private static final class Reading
            extends SeekableInputStream
    {
        private final Location location;
        private final TrinoInputStream stream;

        Reading(Location location, TrinoInputStream stream)
        {
            this.location = location;
            this.stream = stream;
        }

        @Override
        public long getPos()
                throws IOException
        {
            return stream.getPosition();
        }

        @Override
        public void seek(long position)
        {
            onFile("read", location, () -> {
                stream.seek(position);
                return position;
            });
        }

        @Override
        public int read()
        {
            return onFile("read", location, stream::read);
        }

        @Override
        public int read(byte[] buffer, int offset, int length)
        {
            return onFile("read", location, () -> stream.read(buffer, offset, length));
        }

        @Override
        public void close()
                throws IOException
        {
            stream.close();
        }
    }

    private final class Output
            implements OutputFile
    {
        private final String path;
        private final Location location;

        Output(String path, Location location)
        {
            this.path = path;
            this.location = location;
        }

        @Override
        public PositionOutputStream create()
        {
            return new Writing(location, new CountingOutputStream(onFile("create", location, () -> storage.create(location, newSimpleAggregatedMemoryContext()))));
        }

        /// Iceberg asks for this only with names that it has just made unique.
        @Override
        public PositionOutputStream createOrOverwrite()
        {
            return create();
        }

        @Override
        public String location()
        {
            return path;
        }

        @Override
        public InputFile toInputFile()
        {
            return newInputFile(path);
        }

        @Override
        public String toString()
        {
            return path;
        }
    }

    private static final class Writing
            extends PositionOutputStream
    {
        private final Location location;
        private final CountingOutputStream stream;

        Writing(Location location, CountingOutputStream stream)
        {
            this.location = location;
            this.stream = stream;
        }

        @Override
        public long getPos()
        {
            return stream.getCount();
        }

        @Override
        public void write(int value)
        {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] buffer, int offset, int length)
        {
            onFile("write", location, () -> {
                stream.write(buffer, offset, length);
                return length;
            });
        }

        @Override
        public void close()
        {
            onFile("write", location, () -> {
                stream.close();
                return location;
            });
        }
    }
}
