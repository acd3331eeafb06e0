package io.serac.planner.split;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.serac.planner.DeleteIndex;
import io.serac.planner.Scan;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Partition;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A data file, or a part of one, as a worker needs it.
///
/// @param residual the conjuncts of the scan's filter that its rows must be tested for
/// @param earliestKey for a top-N scan, a value that none of its rows sorts before
public record ScanFile(StoredFile file, Partition partition, Lineage lineage, long residual, Deletes deletes, Part part, Optional<Block> earliestKey)
{
    /// @param firstRowId [Longs#ABSENT] before format version 3
    public record Lineage(long dataSequenceNumber, long firstRowId) {}

    /// Only deletes of this one file travel with it. A worker looks the others up in the snapshot's
    /// delete manifests, so that a long list is not sent again with every split.
    public record Deletes(List<PositionDeleteFile> own, boolean sharedPositions, boolean equalities)
    {
        public static final Deletes NONE = new Deletes(List.of(), false, false);

        public boolean any()
        {
            return !own.isEmpty() || sharedPositions || equalities;
        }
    }

    /// One of `count` shares of the file's rows. The reader decides where they meet, so they need not trust offsets in the manifest.
    /// That may depend on the columns, so all parts of a file must be read for the same ones.
    public record Part(int index, int count)
    {
        public static final Part WHOLE = new Part(0, 1);

        /// Where the part starts among so many bytes or rows.
        public long startIn(long total)
        {
            return total * index / count;
        }

        public long endIn(long total)
        {
            return total * (index + 1) / count;
        }
    }

    public static ScanFile of(ManifestEntry entry, long residual, DeleteIndex index)
    {
        Deletes deletes = index.isEmpty()
                ? Deletes.NONE
                : new Deletes(index.ownDeletes(entry).stream().map(PositionDeleteFile::of).toList(), index.hasSharedPositionDeletes(entry), index.hasEqualityDeletes(entry));
        Lineage lineage = new Lineage(entry.dataSequenceNumber(), entry.number(EntryField.FIRST_ROW_ID));
        return new ScanFile(StoredFile.of(entry), entry.partition(), lineage, residual, deletes, Part.WHOLE, Optional.empty());
    }

    /// The files of these matches, in order.
    public static Iterator<ScanFile> allOf(Scan scan, Iterator<ManifestMatch> matches)
    {
        return Iterators.concat(Iterators.transform(matches, match -> IntStream.range(0, match.size())
                .mapToObj(index -> of(match.entry(index), match.residual(index), scan.deletes()))
                .toList()
                .iterator()));
    }

    /// Ends once the files so far are sure to give this many rows.
    public static Iterator<ScanFile> untilCertain(Iterator<ScanFile> files, long rows)
    {
        return new AbstractIterator<>()
        {
            private long certain;

            @Override
            protected @Nullable ScanFile computeNext()
            {
                if (certain >= rows || !files.hasNext()) {
                    return endOfData();
                }
                ScanFile file = files.next();
                certain += file.certainRows();
                return file;
            }
        };
    }

    private long certainRows()
    {
        return residual == Residual.NOTHING && !deletes.any() ? Math.max(0, file.recordCount()) : 0;
    }

    public ScanFile withPart(Part newPart)
    {
        return new ScanFile(file, partition, lineage, residual, deletes, newPart, earliestKey);
    }

    public ScanFile withEarliestKey(Optional<Block> key)
    {
        return new ScanFile(file, partition, lineage, residual, deletes, part, key);
    }
}
