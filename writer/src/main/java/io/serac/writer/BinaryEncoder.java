package io.serac.writer;

import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import org.jspecify.annotations.Nullable;

import java.lang.ref.WeakReference;
import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Encodes strings, binaries, UUIDs and long decimals. A page is held as dictionary ids for as long as the
/// dictionary lasts, and in plain encoding after that.
final class BinaryEncoder
        implements ValueEncoder
{
    private static final int MAX_REMEMBERED_POSITIONS = 1 << 16;

    private final LeafLayout layout;
    private final DictionaryPolicy policy;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final WriterWorkspace workspace;
    private final int lengthBytes;
    private final BinaryDictionary dictionary;
    private final ByteSink plain = new ByteSink();
    private int[] ids = {};
    private int idCount;
    private int entriesBeforePage;

    /// The last block whose values came by position, as those of a dictionary or run do, and the id plus one of each position met so far.
    private WeakReference<@Nullable ValueBlock> rememberedBlock = new WeakReference<>(null);
    private int @Nullable [] rememberedIds;

    BinaryEncoder(LeafLayout layout, DictionaryPolicy policy, @Nullable BloomFilterBuilder bloomFilter, WriterWorkspace workspace)
    {
        this.layout = layout;
        this.policy = policy;
        this.bloomFilter = bloomFilter;
        this.workspace = workspace;
        this.lengthBytes = layout.length() == 0 ? Integer.BYTES : 0;
        this.dictionary = new BinaryDictionary(lengthBytes);
    }

    @Override
    public long plainBytes(ValueBlock block, Selection values)
    {
        long fixedBytes = (long) values.count() * (layout.length() + lengthBytes);
        return lengthBytes == 0 ? fixedBytes : fixedBytes + Binaries.of(layout, block, values).totalLength();
    }

    @Override
    public void add(ValueBlock block, Selection values)
    {
        Binaries binaries = Binaries.of(layout, block, values);
        if (!policy.isActive()) {
            addPlain(binaries);
            return;
        }

        long needed = (long) idCount + values.count();
        if (needed > ids.length) {
            ids = Arrays.copyOf(ids, ByteSink.grownCapacity(ids.length, needed));
        }
        int[] knownIds = binaries.values().positions() == null ? null : knownIds(block, values.count());
        if (knownIds == null) {
            addIds(binaries);
        }
        else {
            addIds(binaries, knownIds);
        }
        idCount += values.count();
        if (!policy.fits(dictionaryBytes()) || policy.failsProbe(idCount, dictionary.size())) {
            abandonDictionary();
        }
    }

    @Override
    public EncodedValues flush(ByteSink page, boolean last)
    {
        if (policy.isActive() && policy.isOnTrial() && !policy.acceptsPage(idCount, plainBytesOfIds(), dictionary.size(), dictionaryBytes(), last)) {
            abandonDictionary();
        }
        if (policy.isActive()) {
            Bounds bounds = boundsOfIds();
            DictionaryPolicy.writeIds(ids, idCount, dictionary.size(), page);
            idCount = 0;
            entriesBeforePage = dictionary.size();
            return new EncodedValues(true, bounds, 0);
        }
        Bounds bounds = boundsOfPlain();
        writePlain(plain, page);
        plain.setSize(0);
        return new EncodedValues(false, bounds, 0);
    }

    @Override
    public int writeDictionary(ByteSink page)
    {
        writePlain(dictionary.plain(), page);
        return dictionary.size();
    }

    @Override
    public int dictionaryBytes()
    {
        return dictionary.plain().size();
    }

    @Override
    public long retainedBytes()
    {
        return dictionary.retainedBytes() + plain.retainedBytes() + sizeOf(ids) + (rememberedIds == null ? 0 : sizeOf(rememberedIds));
    }

    /// Remembering pays if the block is small beside the batch, or if it comes again.
    private int @Nullable [] knownIds(ValueBlock block, int valueCount)
    {
        boolean again = rememberedBlock.refersTo(block);
        if (!again) {
            rememberedBlock = new WeakReference<>(block);
            rememberedIds = null;
        }
        if (rememberedIds == null && block.getPositionCount() <= (again ? MAX_REMEMBERED_POSITIONS : valueCount / 2)) {
            rememberedIds = new int[block.getPositionCount()];
        }
        return rememberedIds;
    }

    private void addIds(Binaries binaries)
    {
        Selection values = binaries.values();
        for (int i = 0; i < values.count(); i++) {
            int position = values.get(i);
            ids[idCount + i] = dictionary.idOf(binaries.bytes(), binaries.offset(position), binaries.length(position));
        }
    }

    private void addIds(Binaries binaries, int[] knownIds)
    {
        Selection values = binaries.values();
        for (int i = 0; i < values.count(); i++) {
            int position = values.get(i);
            if (knownIds[position] == 0) {
                knownIds[position] = dictionary.idOf(binaries.bytes(), binaries.offset(position), binaries.length(position)) + 1;
            }
            ids[idCount + i] = knownIds[position] - 1;
        }
    }

    private void addPlain(Binaries binaries)
    {
        Selection values = binaries.values();
        byte[] target = plain.reserve(binaries.totalLength() + (long) values.count() * lengthBytes);
        int end = plain.size();
        for (int i = 0; i < values.count(); i++) {
            int position = values.get(i);
            end = appendPlain(binaries.bytes(), binaries.offset(position), binaries.length(position), target, end);
        }
        plain.setSize(end);
    }

    private int appendPlain(byte[] source, int offset, int length, byte[] target, int end)
    {
        // Without a length to keep, the value overwrites it
        ByteSink.INT.set(target, end, length);
        int start = end + lengthBytes;
        if (length <= ByteSink.SLACK && offset + ByteSink.SLACK <= source.length) {
            // A copy of constant size compiles to a few moves, with no branch on the length
            for (int index = 0; index < ByteSink.SLACK; index += Long.BYTES) {
                ByteSink.LONG.set(target, start + index, (long) ByteSink.LONG.get(source, offset + index));
            }
        }
        else {
            System.arraycopy(source, offset, target, start, length);
        }
        return start + length;
    }

    private void abandonDictionary()
    {
        byte[] target = plain.reserve(plainBytesOfIds());
        int end = 0;
        for (int i = 0; i < idCount; i++) {
            end = appendPlain(dictionary.plain().array(), dictionary.offset(ids[i]), dictionary.length(ids[i]), target, end);
        }
        plain.setSize(end);
        policy.abandon();
        dictionary.seal(entriesBeforePage);
        ids = new int[0];
        idCount = 0;
        rememberedIds = null;
    }

    private long plainBytesOfIds()
    {
        long bytes = (long) idCount * lengthBytes;
        for (int i = 0; i < idCount; i++) {
            bytes += dictionary.length(ids[i]);
        }
        return bytes;
    }

    private @Nullable Bounds boundsOfIds()
    {
        int[] used = workspace.integers(dictionary.size());
        Arrays.fill(used, 0, dictionary.size(), 0);
        for (int i = 0; i < idCount; i++) {
            used[ids[i]] = 1;
        }
        BinaryExtremes extremes = new BinaryExtremes(dictionary.plain(), layout.type() instanceof DecimalType);
        for (int id = 0; id < dictionary.size(); id++) {
            if (used[id] != 0) {
                extremes.add(dictionary.offset(id), dictionary.length(id));
            }
        }
        return extremes.bounds();
    }

    private @Nullable Bounds boundsOfPlain()
    {
        BinaryExtremes extremes = new BinaryExtremes(plain, layout.type() instanceof DecimalType);
        byte[] bytes = plain.array();
        for (int offset = 0; offset < plain.size(); ) {
            int length = lengthBytes == 0 ? layout.length() : (int) ByteSink.INT.get(bytes, offset);
            extremes.add(offset + lengthBytes, length);
            offset += lengthBytes + length;
        }
        return extremes.bounds();
    }

    private void writePlain(ByteSink values, ByteSink page)
    {
        page.write(values);
        if (bloomFilter != null) {
            bloomFilter.addPlainValues(values.array(), 0, values.size(), layout.length());
        }
    }
}
