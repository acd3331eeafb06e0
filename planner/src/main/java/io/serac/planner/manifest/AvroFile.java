package io.serac.planner.manifest;

import com.google.common.base.Throwables;
import io.serac.common.BoundedCache;
import io.trino.spi.TrinoException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

/// A whole Avro metadata file. It turns any damage into an error that names it.
final class AvroFile
{
    private static final int MAX_BYTES = 1 << 30;
    // Parsing the schema takes longer than all the rest of a small file, and a table's files have only a few
    private static final BoundedCache<String, Schema> SCHEMAS = new BoundedCache<>(8 << 20, (json, _) -> 16L * json.length());

    private final String kind;
    private final String path;
    private final byte[] bytes;
    private final Map<String, ByteBuffer> properties = new HashMap<>();
    private int syncOffset;

    private AvroFile(String kind, String path, byte[] bytes)
    {
        this.kind = kind;
        this.path = path;
        this.bytes = bytes;
    }

    interface Decoding<T>
    {
        T run()
                throws IOException;
    }

    byte[] bytes()
    {
        return bytes;
    }

    /// @param decoding may call [#property], [#schema] and [#forEachRecord]
    <T> T decode(Decoding<T> decoding)
    {
        try {
            readFraming();
            return decoding.run();
        }
        catch (IOException | RuntimeException e) {
            throw damaged(reason(e), e);
        }
    }

    Optional<String> property(String key)
    {
        return Optional.ofNullable(properties.get(key)).map(value -> new String(value.array(), value.position(), value.remaining(), UTF_8));
    }

    Schema schema()
            throws IOException
    {
        String json = property(DataFileConstants.SCHEMA).orElseThrow(() -> new IOException("it has no schema"));
        return SCHEMAS.get(json, () -> new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json));
    }

    /// Avro's reader undoes the compression. It is given a header without the schema, which it would parse again.
    void forEachRecord(Step record)
            throws IOException
    {
        ByteArrayOutputStream header = new ByteArrayOutputStream();
        Encoder out = EncoderFactory.get().directBinaryEncoder(header, null);
        out.writeFixed(DataFileConstants.MAGIC);
        out.writeLong(2);
        for (String text : List.of(DataFileConstants.SCHEMA, "\"null\"", DataFileConstants.CODEC, property(DataFileConstants.CODEC).orElse(DataFileConstants.NULL_CODEC))) {
            out.writeString(text);
        }
        out.writeMapEnd();

        InputStream file = new SequenceInputStream(new ByteArrayInputStream(header.toByteArray()), new ByteArrayInputStream(bytes, syncOffset, bytes.length - syncOffset));
        try (DataFileStream<Step> records = new DataFileStream<>(file, new StepReader())) {
            while (records.hasNext()) {
                records.next(record);
            }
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
    private void readFraming()
            throws IOException
    {
        ByteArrayInputStream unread = new ByteArrayInputStream(bytes);
        Decoder in = DecoderFactory.get().directBinaryDecoder(unread, null);
        try {
            if (!Arrays.equals(unread.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
                throw new EOFException();
            }
            for (long entries = in.readMapStart(); entries > 0; entries = in.mapNext()) {
                for (long entry = 0; entry < entries; entry++) {
                    properties.put(UTF_8.decode(readSized(in, unread)).toString(), readSized(in, unread));
                }
            }
            syncOffset = bytes.length - unread.available();
            unread.skipNBytes(SYNC_SIZE);
            while (unread.available() > 0) {
                in.readLong();
                readSized(in, unread);
                unread.skipNBytes(SYNC_SIZE);
            }
        }
        catch (EOFException _) {
            throw new IOException("it is cut short, or is not an Avro file");
        }
    }

    private ByteBuffer readSized(Decoder in, ByteArrayInputStream unread)
            throws IOException
    {
        int length = in.readInt();
        if (length < 0) {
            throw new IOException("it has a negative length");
        }
        unread.skipNBytes(length);
        return ByteBuffer.wrap(bytes, bytes.length - unread.available() - length, length);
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

    private static final class StepReader
            implements DatumReader<Step>
    {
        @Override
        public void setSchema(Schema schema) {}

        @Override
        public Step read(Step record, Decoder in)
                throws IOException
        {
            record.read(in);
            return record;
        }
    }
}
