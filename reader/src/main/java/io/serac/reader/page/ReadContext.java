package io.serac.reader.page;

import io.serac.format.PageDecompressor;
import io.serac.reader.ReadOptions;
import io.serac.reader.decode.Scratch;
import io.serac.reader.io.FileInput;
import org.jspecify.annotations.Nullable;

/// What all columns of one reader share.
public final class ReadContext
{
    private final FileInput input;
    private final ReadOptions options;
    private final Scratch scratch = new Scratch();
    private @Nullable PageDecompressor decompressor;
    private long pagesRead;
    private long pagesSkipped;

    public ReadContext(FileInput input, ReadOptions options)
    {
        this.input = input;
        this.options = options;
    }

    public FileInput input()
    {
        return input;
    }

    public ReadOptions options()
    {
        return options;
    }

    public Scratch scratch()
    {
        return scratch;
    }

    public long pagesRead()
    {
        return pagesRead;
    }

    public long pagesSkipped()
    {
        return pagesSkipped;
    }

    public long retainedBytes()
    {
        return input.retainedBytes() + scratch.retainedBytes() + (decompressor == null ? 0 : PageDecompressor.RETAINED_BYTES);
    }

    public void close()
    {
        if (decompressor != null) {
            options.buffers().release(decompressor);
            decompressor = null;
        }
    }

    PageDecompressor decompressor()
    {
        if (decompressor == null) {
            decompressor = options.buffers().takeDecompressor();
        }
        return decompressor;
    }

    void countPageRead()
    {
        pagesRead++;
    }

    void countPageSkipped()
    {
        pagesSkipped++;
    }
}
