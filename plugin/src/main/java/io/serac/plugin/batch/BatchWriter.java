package io.serac.plugin.batch;

import com.google.common.io.CountingOutputStream;
import io.serac.writer.WrittenFile;
import io.trino.spi.Page;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/// What writers that take whole pages, and leave their metrics to a [PageInspector], have in common.
public abstract class BatchWriter
        implements FormatWriter
{
    private final PageInspector inspector;
    private final CountingOutputStream output;

    protected BatchWriter(OutputStream output, PageInspector inspector)
    {
        this.inspector = inspector;
        this.output = new CountingOutputStream(new Borrowed(output));
    }

    protected abstract void encode(Page page)
            throws IOException;

    /// Writes what is left, and returns the offsets at which the file can be split, if the format knows any.
    protected abstract List<Long> complete()
            throws IOException;

    /// Flushing and closing it does nothing.
    protected final CountingOutputStream output()
    {
        return output;
    }

    @Override
    public final void write(Page page, int[] positions, int offset, int length)
            throws IOException
    {
        write(page.copyPositions(positions, offset, length));
    }

    @Override
    public final void write(Page page)
            throws IOException
    {
        inspector.inspect(page);
        encode(page);
    }

    @Override
    public final WrittenFile finish()
            throws IOException
    {
        List<Long> splitOffsets = complete();
        return inspector.describe(output.getCount(), splitOffsets);
    }

    private static final class Borrowed
            extends FilterOutputStream
    {
        private Borrowed(OutputStream output)
        {
            super(output);
        }

        @Override
        public void write(byte[] bytes, int offset, int length)
                throws IOException
        {
            out.write(bytes, offset, length);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
