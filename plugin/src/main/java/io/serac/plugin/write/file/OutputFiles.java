package io.serac.plugin.write.file;

import com.google.common.base.Splitter;
import io.airlift.log.Logger;
import io.serac.catalog.Storage;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.commit.Commits;
import io.trino.memory.context.AggregatedMemoryContext;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// Names and creates one owner's files in a table's data folder, and can take them all back. Safe for use by many threads.
public final class OutputFiles
{
    private static final Logger log = Logger.get(OutputFiles.class);
    /// File systems allow 255 bytes in a name. Folders only help people: a file's partition is in its manifest entry.
    private static final int MAX_FOLDER_NAME = 200;
    private static final int MAX_FOLDERS_LENGTH = 600;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Storage storage;
    private final String writeId;
    private final LocationProvider locations;
    private final boolean partitionFolders;
    private final AggregatedMemoryContext memory = AggregatedMemoryContext.newSimpleAggregatedMemoryContext();
    private final Set<String> paths = ConcurrentHashMap.newKeySet();
    private final Set<OutputStream> openStreams = ConcurrentHashMap.newKeySet();
    private final AtomicLong writtenBytes = new AtomicLong();

    public OutputFiles(Storage storage, WriteTarget target)
    {
        this.storage = storage;
        writeId = target.writeId();
        locations = Storage.locationProvider(target.storage().location(), target.properties());
        partitionFolders = !target.settings().flag(TableProperties.OBJECT_STORE_ENABLED, false)
                || target.settings().flag(TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, true);
    }

    /// Deletes what it can. A file that stays does no harm, and `remove_orphan_files` will find it.
    public static void delete(Storage storage, Collection<String> paths)
    {
        // A cancelled statement's thread may be interrupted, which would fail every call to storage
        boolean interrupted = Thread.interrupted();
        try {
            if (!paths.isEmpty()) {
                storage.fileSystem().deleteFiles(paths.stream().map(storage::resolve).toList());
            }
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Could not delete the files of a failed write, such as %s", paths.iterator().next());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public String newPath(FileFormat format, Layout layout, Partition partition)
    {
        return newPath(partitionFolders && !layout.unpartitioned() ? folders(layout.display(partition)) : "", format);
    }

    public String newPath(FileFormat format)
    {
        return newPath("", format);
    }

    /// The file is created with its first byte, since an open stream to an object store holds a large buffer.
    public OutputStream open(String path)
    {
        return new BufferedOutputStream(new LazyStream(path), BUFFER_BYTES);
    }

    public long writtenBytes()
    {
        return writtenBytes.get();
    }

    public long retainedBytes()
    {
        return memory.getBytes() + (long) openStreams.size() * BUFFER_BYTES;
    }

    /// Makes a file that is written some other way one of these.
    public void adopt(String path)
    {
        paths.add(path);
    }

    /// Runs a commit of these files, and deletes them if it is known to have failed.
    public void deleteIfNotCommitted(Runnable commit)
    {
        try {
            commit.run();
        }
        catch (RuntimeException e) {
            if (!Commits.outcomeUnknown(e)) {
                deleteAll();
            }
            throw e;
        }
    }

    public void deleteAll()
    {
        for (OutputStream stream : openStreams) {
            try {
                stream.close();
            }
            catch (IOException | RuntimeException e) {
                log.debug(e, "Could not close a file that is about to be deleted");
            }
        }
        openStreams.clear();
        delete(storage, paths);
        paths.clear();
    }

    private String newPath(String folders, FileFormat format)
    {
        String path = locations.newDataLocation(folders + format.addExtension(writeId + "-" + UUID.randomUUID()));
        paths.add(path);
        return path;
    }

    private static String folders(String partitionPath)
    {
        StringBuilder folders = new StringBuilder();
        for (String name : Splitter.on('/').split(partitionPath)) {
            // A cut must not leave half of an escape
            String kept = name.length() <= MAX_FOLDER_NAME ? name : name.substring(0, MAX_FOLDER_NAME).replaceFirst("%.?$", "");
            if (folders.length() + kept.length() <= MAX_FOLDERS_LENGTH) {
                folders.append(kept).append('/');
            }
        }
        return folders.toString();
    }

    private final class LazyStream
            extends OutputStream
    {
        private final String path;
        private @Nullable OutputStream stream;

        LazyStream(String path)
        {
            this.path = path;
        }

        @Override
        public void write(int value)
                throws IOException
        {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length)
                throws IOException
        {
            if (stream == null) {
                stream = storage.create(storage.resolve(path), memory);
                openStreams.add(stream);
            }
            stream.write(bytes, offset, length);
            writtenBytes.addAndGet(length);
        }

        @Override
        public void close()
                throws IOException
        {
            if (stream != null && openStreams.remove(stream)) {
                stream.close();
            }
        }
    }
}
