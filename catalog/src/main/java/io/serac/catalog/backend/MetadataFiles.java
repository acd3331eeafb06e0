package io.serac.catalog.backend;

import com.google.common.base.Ascii;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import org.apache.iceberg.TableMetadataParser.Codec;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.BiFunction;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;

/// Moves the JSON of tables and views between text and files.
public final class MetadataFiles
{
    private static final int MAX_MEGABYTES = 256;
    private static final int MAX_BYTES = MAX_MEGABYTES << 20;

    private MetadataFiles() {}

    public static String read(Storage storage, String file)
    {
        try (InputStream stored = new BufferedInputStream(storage.fileIo().newInputFile(file).newStream())) {
            // Some writers compress without saying so in the name
            stored.mark(2);
            boolean compressed = (stored.read() | stored.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            stored.reset();
            try (InputStream input = compressed ? new GZIPInputStream(stored) : stored) {
                byte[] json = input.readNBytes(MAX_BYTES);
                if (input.read() >= 0) {
                    throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "Metadata file %s holds more than %s MB".formatted(file, MAX_MEGABYTES));
                }
                return new String(json, UTF_8);
            }
        }
        catch (IOException e) {
            throw invalid(file, e);
        }
    }

    /// @param parser takes the file's location and its text
    public static <T> T parse(String file, String json, BiFunction<String, String, T> parser)
    {
        try {
            return parser.apply(file, json);
        }
        catch (RuntimeException e) {
            throw invalid(file, e);
        }
    }

    static void write(Storage storage, String file, String json)
    {
        Location location = storage.resolve(file);
        CatalogErrors.onFile("write", location, () -> {
            storage.fileSystem().newOutputFile(location).createOrOverwrite(encode(file, json));
            return location;
        });
    }

    /// The bytes to store, compressed if the name says so.
    public static byte[] encode(String file, String json)
    {
        byte[] text = json.getBytes(UTF_8);
        if (text.length > MAX_BYTES) {
            // Not even expire_snapshots could open the table after that
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "Metadata file %s would hold more than %s MB; run expire_snapshots".formatted(file, MAX_MEGABYTES));
        }
        if (Codec.fromFileName(file) == Codec.NONE) {
            return text;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(bytes)) {
            output.write(text);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static TrinoException invalid(String file, Exception cause)
    {
        String reason = Ascii.truncate(CatalogErrors.describe(cause), 300, "...");
        return new TrinoException(ICEBERG_INVALID_METADATA, "Metadata file %s is not valid: %s".formatted(file, reason), cause);
    }
}
