package io.serac.plugin.ddl.property;

import static java.util.Locale.ENGLISH;

public enum Compression
{
    NONE, SNAPPY, LZ4, ZSTD, GZIP;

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
