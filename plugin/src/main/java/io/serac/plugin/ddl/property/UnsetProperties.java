package io.serac.plugin.ddl.property;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;

/// `unset_properties(keys)`
public record UnsetProperties(Commits commits, StoredProperties properties)
        implements TableProcedure.Local
{
    private static final String KEYS = "keys";

    @Inject
    public UnsetProperties {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(SqlProperties.listProperty(KEYS, "Iceberg table properties to remove"));
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanSetTableProperties(null, invocation.table().name(), Map.of(SqlProperties.EXTRA_PROPERTIES, Optional.empty()));
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        List<String> keys = SqlProperties.strings(invocation.arguments().get(KEYS));
        checkProcedureArgument(!keys.isEmpty(), "keys must name at least one property");
        keys.forEach(key -> checkProcedureArgument(properties.listed(key), "Property '%s' is not in iceberg.allowed-extra-properties", key));
        long removed = commits.commitAndGet(invocation.table(), transaction -> {
            long present = keys.stream().distinct().filter(transaction.table().properties()::containsKey).count();
            Commits.edit(transaction, table -> table.replaceProperties(Maps.filterKeys(table.properties(), key -> !keys.contains(key))));
            return present;
        });
        return Map.of("removed_properties_count", removed);
    }
}
