package io.serac.plugin.ddl.property;

import java.util.Map;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;
import static org.apache.parquet.format.CompressionCodec.GZIP;
import static org.apache.parquet.format.CompressionCodec.LZ4;
import static org.apache.parquet.format.CompressionCodec.SNAPPY;
import static org.apache.parquet.format.CompressionCodec.ZSTD;

public enum Compression
{
    NONE, SNAPPY, LZ4, ZSTD, GZIP;

    /// The table properties that choose this codec, for each format that has it.
    public Map<String, String> asProperties()
    {
        return Stream.of(DataFormat.values()).filter(this::suits).collect(toImmutableMap(DataFormat::codecKey, this::storedName));
    }

    boolean suits(DataFormat format)
    {
        return this != LZ4 || format == DataFormat.ORC;
    }

    String storedName(DataFormat format)
    {
        if (this == NONE && format != DataFormat.ORC) {
            return "uncompressed";
        }
        return this == GZIP && format == DataFormat.ORC ? "zlib" : name().toLowerCase(ENGLISH);
    }
}
