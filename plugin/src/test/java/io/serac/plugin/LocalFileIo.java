package io.serac.plugin;

import io.serac.catalog.Locations;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

import java.nio.file.Path;
import java.util.Map;

/// Lets Iceberg's Java library use `file://` locations without Hadoop's file system.
public final class LocalFileIo
        implements FileIO
{
    public static Path path(String location)
    {
        return Path.of(Locations.path(location));
    }

    @Override
    public InputFile newInputFile(String location)
    {
        return new Input(location, Files.localInput(path(location).toFile()));
    }

    @Override
    public OutputFile newOutputFile(String location)
    {
        return new Output(location, Files.localOutput(path(location).toFile()));
    }

    @Override
    public void deleteFile(String location)
    {
        path(location).toFile().delete();
    }

    @Override
    public Map<String, String> properties()
    {
        return Map.of();
    }

    private record Input(String location, InputFile file)
            implements InputFile
    {
        @Override
        public long getLength()
        {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream()
        {
            return file.newStream();
        }

        @Override
        public boolean exists()
        {
            return file.exists();
        }
    }

    private record Output(String location, OutputFile file)
            implements OutputFile
    {
        @Override
        public PositionOutputStream create()
        {
            return file.create();
        }

        @Override
        public PositionOutputStream createOrOverwrite()
        {
            return file.createOrOverwrite();
        }

        @Override
        public InputFile toInputFile()
        {
            return new Input(location, file.toInputFile());
        }
    }
}
