package io.serac.plugin.read;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.common.BoundedCache;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.spi.security.ConnectorIdentity;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/// The bytes that were fetched from small remote files, as stored. It never causes a request or a larger one.
///
/// The store may let one user read what another cannot, so bytes serve only the identity that fetched them.
final class SmallFileCache
{
    private static final int MAX_FILE_BYTES = 8 << 20;
    // How long a user can go on reading after the store has withdrawn the right
    private static final Duration MAX_AGE = Duration.ofHours(1);

    private record Key(HashCode reader, ReadCaches.FileKey file, long position, int length) {}

    private final BoundedCache<Key, byte[]> ranges;

    SmallFileCache(long maxBytes)
    {
        ranges = new BoundedCache<>(maxBytes, MAX_AGE, (key, bytes) -> 300 + estimatedSizeOf(key.file().path()) + bytes.length);
    }

    /// A digest of all that a file system or a catalog can choose credentials by, so that the cache keeps no secret.
    static HashCode reader(ConnectorIdentity identity)
    {
        Hasher hasher = Hashing.sha256().newHasher();
        Stream.of(
                        List.of(identity.getUser()),
                        identity.getPrincipal().map(Principal::getName).stream().toList(),
                        identity.getConnectorRole().map(Object::toString).stream().toList(),
                        identity.getGroups().stream().sorted().toList(),
                        identity.getEnabledSystemRoles().stream().sorted().toList(),
                        new TreeMap<>(identity.getExtraCredentials()).entrySet().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue())).toList())
                .forEach(texts -> {
                    hasher.putInt(texts.size());
                    texts.forEach(text -> hasher.putInt(text.length()).putUnencodedChars(text));
                });
        return hasher.hash();
    }

    BoundedCache<?, ?> entries()
    {
        return ranges;
    }

    TrinoInputFile wrap(TrinoInputFile file, ReadCaches.FileKey key, HashCode reader)
    {
        return key.size() <= Math.min(MAX_FILE_BYTES, ranges.getMaxBytes()) ? new CachedFile(ranges, file, key, reader) : file;
    }

    private record CachedFile(BoundedCache<Key, byte[]> ranges, TrinoInputFile file, ReadCaches.FileKey key, HashCode reader)
            implements TrinoInputFile, TrinoInput
    {
        @Override
        public void readFully(long position, byte[] buffer, int offset, int length)
                throws IOException
        {
            try {
                System.arraycopy(ranges.get(new Key(reader, key, position, length), () -> fetch(position, length)), 0, buffer, offset, length);
            }
            catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }

        private byte[] fetch(long position, int length)
        {
            try (TrinoInput input = file.newInput()) {
                byte[] bytes = new byte[length];
                input.readFully(position, bytes, 0, length);
                return bytes;
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public int readTail(byte[] buffer, int offset, int maxLength)
                throws IOException
        {
            int length = (int) Math.min(maxLength, length());
            readFully(length() - length, buffer, offset, length);
            return length;
        }

        @Override
        public TrinoInput newInput()
        {
            return this;
        }

        @Override
        public TrinoInputStream newStream()
                throws IOException
        {
            return file.newStream();
        }

        @Override
        public long length()
        {
            return key.size();
        }

        @Override
        public Instant lastModified()
                throws IOException
        {
            return file.lastModified();
        }

        @Override
        public boolean exists()
                throws IOException
        {
            return file.exists();
        }

        @Override
        public Location location()
        {
            return file.location();
        }

        @Override
        public void close() {}
    }
}
