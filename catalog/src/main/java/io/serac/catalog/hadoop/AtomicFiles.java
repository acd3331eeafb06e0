package io.serac.catalog.hadoop;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.local.LocalFileSystem;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/// Writes that other processes see whole or not at all.
sealed interface AtomicFiles
{
    /// @throws FileAlreadyExistsException when another writer came first
    void create(Location file, byte[] content)
            throws IOException;

    void replace(Location file, byte[] content)
            throws IOException;

    /// An object store's writes are atomic, and can be conditional.
    record OnObjectStore(TrinoFileSystem fileSystem)
            implements AtomicFiles
    {
        @Override
        public void create(Location file, byte[] content)
                throws IOException
        {
            fileSystem.newOutputFile(file).createExclusive(content);
        }

        @Override
        public void replace(Location file, byte[] content)
                throws IOException
        {
            fileSystem.newOutputFile(file).createOrOverwrite(content);
        }
    }

    /// Trino's local file system exposes partial content, so this writes a temporary file and then gives it its name.
    /// It creates no folder, so that a late commit cannot bring a dropped table back.
    record OnDisk(LocalFileSystem fileSystem)
            implements AtomicFiles
    {
        @Override
        public void create(Location file, byte[] content)
                throws IOException
        {
            Path target = fileSystem.toFilePath(file);
            Path temporary = temporary(target);
            try {
                Files.write(temporary, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
                // Unlike a rename, a link fails when the name is taken
                Files.createLink(target, temporary);
            }
            finally {
                Files.deleteIfExists(temporary);
            }
        }

        @Override
        public void replace(Location file, byte[] content)
                throws IOException
        {
            Path target = fileSystem.toFilePath(file);
            Path temporary = temporary(target);
            try {
                Files.write(temporary, content, StandardOpenOption.CREATE_NEW);
                // Hadoop's local file system would check the new content against this checksum of the old
                Files.deleteIfExists(target.resolveSibling("." + target.getFileName() + ".crc"));
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            }
            finally {
                Files.deleteIfExists(temporary);
            }
        }

        private static Path temporary(Path target)
        {
            return target.resolveSibling("." + UUID.randomUUID() + ".tmp");
        }
    }
}
