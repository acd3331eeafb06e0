package io.serac.format;

/// A check character for each page header of a column chunk, in the pages' order. Parquet's page checksum leaves the header out,
/// and a changed count or encoding there would turn sound bytes into other values.
///
/// They are kept among the chunk's key-value metadata, which other readers ignore. An extension field in the header itself would
/// not do: some readers cannot skip one.
public final class PageHeaderChecks
{
    public static final String KEY = "serac.headers";

    // An odd prime, so that every flipped bit changes the remainder, and small enough for one printable character
    private static final int MODULUS = 89;

    private PageHeaderChecks() {}

    public static char of(byte[] bytes, int offset, int length)
    {
        int remainder = 0;
        for (int index = offset; index < offset + length; index++) {
            remainder = (remainder << Byte.SIZE | Byte.toUnsignedInt(bytes[index])) % MODULUS;
        }
        return (char) ('!' + remainder);
    }
}
