package io.serac.plugin.ddl.property;

import static java.util.Locale.ENGLISH;

public enum DataFormat
{
    PARQUET, ORC, AVRO;

    String codecKey()
    {
        return "write.%s.compression-codec".formatted(name().toLowerCase(ENGLISH));
    }
}
