package io.serac.plugin.ref;

import io.serac.plugin.table.TableFacet;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.SnapshotRef;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface BranchFacet
        extends TableFacet
{
    Refs refs();

    @Override
    default Collection<String> listBranches(ConnectorSession session, SchemaTableName name)
    {
        return List.copyOf(Refs.branches(transaction().table(session, name).metadata()));
    }

    @Override
    default boolean branchExists(ConnectorSession session, SchemaTableName name, String branch)
    {
        return listBranches(session, name).contains(branch);
    }

    @Override
    default void createBranch(ConnectorSession session, ConnectorTableHandle handle, String branch, Optional<String> from, SaveMode saveMode, Map<String, Object> properties)
    {
        refs().createBranch(table(session, handle), branch, from.orElse(SnapshotRef.MAIN_BRANCH), saveMode);
    }

    @Override
    default void dropBranch(ConnectorSession session, ConnectorTableHandle handle, String branch)
    {
        refs().dropBranch(table(session, handle), branch);
    }

    @Override
    default void fastForwardBranch(ConnectorSession session, ConnectorTableHandle handle, String branch, String target)
    {
        refs().fastForward(table(session, handle), branch, target);
    }
}
