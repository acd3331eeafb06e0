package io.serac.plugin.ref;

import com.google.inject.Inject;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

/// `create_tag(tag, [snapshot_id])`
public record CreateTag(Refs refs)
        implements TableProcedure.Local
{
    @Inject
    public CreateTag {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(stringProperty("tag", "Name of the tag", null, false), longProperty("snapshot_id", "Snapshot to tag; without it, the current one", null, false));
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanSetTableProperties(null, invocation.table().name(), Map.of());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        refs.createTag(invocation.table(), invocation.required("tag", String.class), invocation.optional("snapshot_id", Long.class));
        return Map.of();
    }
}
