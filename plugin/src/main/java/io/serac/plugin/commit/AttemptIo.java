package io.serac.plugin.commit;

import io.serac.catalog.Locations;
import io.serac.planner.manifest.CheckedFiles;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestListFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SupportsBulkOperations;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/// The files that Iceberg sees during an attempt.
///
/// Iceberg takes a cut Avro file for a shorter one, and would commit what is left of it. So each manifest and list is checked first.
/// It also reads a manifest more than once, and reads back each list that it writes, which memory serves.
///
/// @param written the metadata files that the attempt has named
record AttemptIo(FileIO io, TableMetadata base, Set<String> written, KeptFiles kept)
        implements SupportsBulkOperations
{
    private static final String LIST_PREFIX = "snap-";

    @Override
    public InputFile newInputFile(ManifestListFile list)
    {
        String path = list.location();
        return kept.find(path)
                .or(() -> base.snapshots().reversed().stream()
                        .filter(snapshot -> path.equals(snapshot.manifestListLocation()))
                        .findFirst()
                        .map(snapshot -> kept.get(path, () -> CheckedFiles.manifestList(base, snapshot, io))))
                .<InputFile>map(bytes -> new InMemoryInputFile(path, bytes))
                .orElseGet(() -> io.newInputFile(list));
    }

    @Override
    public InputFile newInputFile(ManifestFile manifest)
    {
        String path = manifest.path();
        return written.contains(path) ? io.newInputFile(manifest) : new InMemoryInputFile(path, kept.get(path, () -> CheckedFiles.manifest(base, manifest, io)));
    }

    @Override
    public InputFile newInputFile(String path)
    {
        return io.newInputFile(path);
    }

    @Override
    public InputFile newInputFile(String path, long length)
    {
        return io.newInputFile(path, length);
    }

    @Override
    public OutputFile newOutputFile(String path)
    {
        OutputFile file = io.newOutputFile(path);
        return Locations.fileName(path).startsWith(LIST_PREFIX) ? new KeptFile(file, kept) : file;
    }

    @Override
    public void deleteFile(String path)
    {
        io.deleteFile(path);
    }

    @Override
    public void deleteFiles(Iterable<String> paths)
    {
        CatalogUtil.deleteFiles(io, paths, "uncommitted");
    }

    @Override
    public Map<String, String> properties()
    {
        return io.properties();
    }

    private record KeptFile(OutputFile file, KeptFiles kept)
            implements OutputFile
    {
        @Override
        public PositionOutputStream create()
        {
            PositionOutputStream stream = file.create();
            ByteArrayOutputStream copy = new ByteArrayOutputStream();
            return new PositionOutputStream()
            {
                @Override
                public long getPos()
                {
                    return copy.size();
                }

                @Override
                public void write(int value)
                        throws IOException
                {
                    stream.write(value);
                    copy.write(value);
                }

                @Override
                public void write(byte[] bytes, int offset, int length)
                        throws IOException
                {
                    stream.write(bytes, offset, length);
                    copy.write(bytes, offset, length);
                }

                @Override
                public void close()
                        throws IOException
                {
                    stream.close();
                    kept.put(location(), copy.toByteArray());
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite()
        {
            return create();
        }

        @Override
        public String location()
        {
            return file.location();
        }

        @Override
        public InputFile toInputFile()
        {
            return file.toInputFile();
        }
    }
}
