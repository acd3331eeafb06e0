package io.serac.reader.io;

import com.google.common.base.Throwables;
import io.serac.reader.FileField;
import io.serac.reader.ReadOptions;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicLong;

import static com.google.common.base.Preconditions.checkState;
import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_FILE_ARCHIVED;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNullElse;

/// Positioned reads of one file. A small file is fetched whole, once.
public final class FileInput
        implements Closeable
{
    private static final int SMALL_LOCAL_FILE = 64 * 1024;
    private static final int SMALL_REMOTE_FILE = 2 * 1024 * 1024;

    private final String format;
    private final TrinoInputFile file;
    private final long size;
    private final ReadOptions options;
    private final @Nullable Fetch whole;
    // Background fetches add to these
    private final AtomicLong bytesRead = new AtomicLong();
    private final AtomicLong readNanos = new AtomicLong();

    private @Nullable TrinoInput input;
    private boolean closed;

    /// @param format what to call the file in messages
    public FileInput(String format, TrinoInputFile file, long size, ReadOptions options)
    {
        this.format = format;
        this.file = file;
        this.size = size;
        this.options = options;
        boolean small = size <= (options.prefetchExecutor().isPresent() ? SMALL_REMOTE_FILE : SMALL_LOCAL_FILE);
        this.whole = small ? new Fetch(this, new ByteRange(0, Math.max(size, 0))) : null;
    }

    public long size()
    {
        return size;
    }

    /// Whether each read is a slow request, so that ranges should be planned.
    public boolean isRemote()
    {
        return whole == null && options.prefetchExecutor().isPresent();
    }

    public void prefetch()
    {
        if (whole != null) {
            whole.start();
        }
    }

    public void read(long position, byte[] buffer, int offset, int length)
    {
        checkState(!closed, "file is closed");
        checkRange(position, length);
        if (whole != null) {
            System.arraycopy(whole.bytes(), (int) position, buffer, offset, length);
            return;
        }
        try {
            if (input == null) {
                input = file.newInput();
            }
            read(input, position, buffer, offset, length);
        }
        catch (IOException | RuntimeException e) {
            throw readFailure(e);
        }
    }

    public void checkRange(long position, long length)
    {
        DataException.checkData(position >= 0 && length >= 0 && position <= size - length, "an offset points outside the file");
    }

    /// Names the file and the part of it in a failure to make sense of its bytes.
    public TrinoException failure(String part, Exception cause)
    {
        if (cause instanceof TrinoException named && String.valueOf(named.getMessage()).contains(file.location().toString())) {
            return named;
        }
        ErrorCodeSupplier code = cause instanceof DataException fault ? fault.code() : ICEBERG_BAD_DATA;
        return new TrinoException(code, "Cannot read %s of %s file %s: %s".formatted(part, format, file.location(), requireNonNullElse(cause.getMessage(), cause)), cause);
    }

    public TrinoException failure(FileField field, RuntimeException cause)
    {
        return failure("column " + field.path(), cause);
    }

    public long bytesRead()
    {
        return bytesRead.get();
    }

    public long readNanos()
    {
        return readNanos.get();
    }

    public long retainedBytes()
    {
        return whole == null ? 0 : whole.retainedBytes();
    }

    @Override
    public void close()
    {
        closed = true;
        if (whole != null) {
            whole.discard();
        }
        try (TrinoInput _ = input) {
            input = null;
        }
        catch (IOException e) {
            throw readFailure(e);
        }
    }

    ReadOptions options()
    {
        return options;
    }

    /// Safe on any thread, since it opens an input of its own.
    byte[] fetch(ByteRange range)
    {
        int length = toIntExact(range.length());
        byte[] buffer = options.buffers().takeBuffer(length);
        try (TrinoInput own = file.newInput()) {
            read(own, range.start(), buffer, 0, length);
            return buffer;
        }
        catch (IOException e) {
            throw readFailure(e);
        }
    }

    private void read(TrinoInput source, long position, byte[] buffer, int offset, int length)
            throws IOException
    {
        long start = System.nanoTime();
        source.readFully(position, buffer, offset, length);
        readNanos.addAndGet(System.nanoTime() - start);
        bytesRead.addAndGet(length);
    }

    TrinoException readFailure(Throwable failure)
    {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof FileNotFoundException || cause instanceof NoSuchFileException) {
                return new TrinoException(ICEBERG_MISSING_DATA, "Cannot find %s file %s: %s".formatted(format, file.location(), cause.getMessage()), failure);
            }
            // Trino's file systems have no exception for this, and the reader does not depend on the AWS SDK
            if (cause.getClass().getSimpleName().equals("InvalidObjectStateException")) {
                return new TrinoException(ICEBERG_FILE_ARCHIVED, "%s file %s is archived: run ALTER TABLE ... EXECUTE restore_files to read it".formatted(format, file.location()), failure);
            }
            if (cause instanceof EOFException) {
                return new TrinoException(ICEBERG_BAD_DATA, "%s file %s is shorter than its recorded size of %s bytes".formatted(format, file.location(), size), failure);
            }
        }
        return new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot read %s file %s: %s".formatted(format, file.location(), failure.getMessage()), failure);
    }
}
