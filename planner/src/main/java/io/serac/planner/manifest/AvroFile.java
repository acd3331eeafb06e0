package io.serac.planner.manifest;

import com.google.common.base.Throwables;
import io.trino.spi.TrinoException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static java.util.Objects.requireNonNullElse;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

/// A whole Avro metadata file. It turns any damage into an error that names it.
final class AvroFile
{
    private static final int MAX_BYTES = 1 << 30;

    private final String kind;
    private final String path;
    private final byte[] bytes;

    private AvroFile(String kind, String path, byte[] bytes)
    {
        this.kind = kind;
        this.path = path;
        this.bytes = bytes;
    }

    interface Parser<R, T>
    {
        T parse(DataFileReader<R> records)
                throws IOException;
    }

    byte[] bytes()
    {
        return bytes;
    }

    <R, T> T read(DatumReader<R> recordReader, Parser<R, T> parser)
    {
        try (DataFileReader<R> records = new DataFileReader<>(new SeekableByteArrayInput(checkFraming(bytes)), recordReader)) {
            return parser.parse(records);
        }
        catch (IOException | RuntimeException e) {
            throw damaged(reason(e), e);
        }
    }

    TrinoException damaged(String reason, @Nullable Exception cause)
    {
        return new TrinoException(ICEBERG_INVALID_METADATA, "%s %s is damaged: %s".formatted(kind, path, reason), cause);
    }

    /// Iceberg's id for the field, or -1. Names differ between writers and versions.
    static int fieldId(Schema.Field field)
    {
        return field.getObjectProp("field-id") instanceof Number id ? id.intValue() : -1;
    }

    /// Avro allocates whatever length a header entry or a block claims, and takes a file that ends inside a block for one that ends before it.
    private static byte[] checkFraming(byte[] bytes)
            throws IOException
    {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
        try {
            in.skipFixed(DataFileConstants.MAGIC.length);
            for (long entries = in.readMapStart(); entries > 0; entries = in.mapNext()) {
                for (long field = 0; field < 2 * entries; field++) {
                    skipSized(in);
                }
            }
            in.skipFixed(SYNC_SIZE);
            while (!in.isEnd()) {
                in.readLong();
                skipSized(in);
                in.skipFixed(SYNC_SIZE);
            }
        }
        catch (EOFException _) {
            throw new IOException("it is cut short, or is not an Avro file");
        }
        return bytes;
    }

    private static void skipSized(BinaryDecoder in)
            throws IOException
    {
        int length = in.readInt();
        if (length < 0) {
            throw new IOException("it has a negative length");
        }
        in.skipFixed(length);
    }

    static AvroFile fetch(String kind, String path, FileIO io)
    {
        try (InputStream stream = io.newInputFile(path).newStream()) {
            byte[] bytes = stream.readNBytes(MAX_BYTES);
            if (bytes.length == MAX_BYTES) {
                throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "%s %s is larger than the limit of 1 GB".formatted(kind, path));
            }
            return new AvroFile(kind, path, bytes);
        }
        catch (NotFoundException | FileNotFoundException e) {
            throw new TrinoException(ICEBERG_MISSING_METADATA, "%s %s does not exist".formatted(kind, path), e);
        }
        catch (IOException | UncheckedIOException e) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "%s %s cannot be read: %s".formatted(kind, path, reason(e)), e);
        }
    }

    private static String reason(Exception failure)
    {
        Throwable cause = Throwables.getRootCause(failure);
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
