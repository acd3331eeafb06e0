package io.serac.plugin.ref;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.Refusals;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SaveMode;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.BRANCH_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.BRANCH_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static org.apache.iceberg.SnapshotRef.MAIN_BRANCH;

/// Creates, moves and drops branches and tags, which share one set of names. `main` exists even before the first snapshot.
public record Refs(Commits commits)
{
    @Inject
    public Refs {}

    static Set<String> branches(TableMetadata table)
    {
        return Sets.union(Set.of(MAIN_BRANCH), Maps.filterValues(table.refs(), SnapshotRef::isBranch).keySet());
    }

    void createBranch(CatalogTable table, String name, String from, SaveMode saveMode)
    {
        change(table, "create branch '%s' in".formatted(name), (current, refs) -> {
            SnapshotRef start = branch(current, from);
            boolean exists = branches(current).contains(name);
            if (exists && saveMode == SaveMode.FAIL) {
                throw new TrinoException(BRANCH_ALREADY_EXISTS, "Branch '%s' already exists".formatted(name));
            }
            if (exists && saveMode == SaveMode.IGNORE) {
                return;
            }
            checkArgument(exists || current.ref(name) == null, "a tag has that name");
            if (start == null) {
                checkArgument(!exists, "%s has no snapshot yet", from);
                refs.createBranch(name);
            }
            else if (current.ref(name) == null) {
                refs.createBranch(name, start.snapshotId());
            }
            else {
                refs.replaceBranch(name, start.snapshotId());
            }
        });
    }

    void dropBranch(CatalogTable table, String name)
    {
        change(table, "drop branch '%s' of".formatted(name), (_, refs) -> refs.removeBranch(name));
    }

    /// Moves `name` to the head of `target`, of which it must be an ancestor.
    void fastForward(CatalogTable table, String name, String target)
    {
        change(table, "fast-forward branch '%s' of".formatted(name), (current, refs) -> {
            branch(current, name);
            refs.fastForwardBranch(name, target);
        });
    }

    void createTag(CatalogTable table, String name, Optional<Long> snapshotId)
    {
        change(table, "create tag '%s' in".formatted(name), (current, refs) -> {
            checkArgument(!name.isBlank(), "a tag needs a name");
            checkArgument(current.ref(name) == null && !name.equals(MAIN_BRANCH), "a branch or tag of that name already exists");
            Snapshot snapshot = snapshotId.isPresent() ? current.snapshot(snapshotId.orElseThrow()) : current.currentSnapshot();
            checkArgument(snapshot != null, "it has no snapshot %s", snapshotId.map(id -> "with ID " + id).orElse("yet"));
            refs.createTag(name, snapshot.snapshotId());
        });
    }

    void dropTag(CatalogTable table, String name)
    {
        change(table, "drop tag '%s' of".formatted(name), (_, refs) -> refs.removeTag(name));
    }

    private static @Nullable SnapshotRef branch(TableMetadata table, String name)
    {
        if (!branches(table).contains(name)) {
            throw new TrinoException(BRANCH_NOT_FOUND, "Branch '%s' does not exist".formatted(name));
        }
        return table.ref(name);
    }

    private void change(CatalogTable table, String action, BiConsumer<TableMetadata, ManageSnapshots> change)
    {
        commits.commit(table, transaction -> Refusals.run(INVALID_ARGUMENTS, action + " table " + table.name(), () -> {
            ManageSnapshots refs = transaction.manageSnapshots();
            change.accept(Commits.metadata(transaction), refs);
            refs.commit();
        }));
    }
}
