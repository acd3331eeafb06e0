package io.serac.plugin.connector;

import com.google.inject.Binder;
import com.google.inject.Inject;
import com.google.inject.Module;
import com.google.inject.TypeLiteral;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

/// The bindings through which a feature adds to the connector.
public final class Extensions
        implements Module
{
    /// The SQL properties that a feature declares.
    public interface Properties
    {
        default List<PropertyMetadata<?>> session()
        {
            return List.of();
        }

        default List<PropertyMetadata<?>> schema()
        {
            return List.of();
        }

        default List<PropertyMetadata<?>> table()
        {
            return List.of();
        }

        default List<PropertyMetadata<?>> view()
        {
            return List.of();
        }

        default List<PropertyMetadata<?>> materializedView()
        {
            return List.of();
        }

        default List<PropertyMetadata<?>> analyze()
        {
            return List.of();
        }
    }

    public record Registered(
            Set<Properties> properties,
            Set<Procedure> procedures,
            Set<TableProcedureMetadata> tableProcedures,
            Set<ConnectorTableFunction> tableFunctions,
            Set<SystemTable> systemTables,
            Optional<FunctionProvider> functions,
            Optional<ConnectorPageSinkProvider> pageSinks,
            Optional<ConnectorAccessControl> accessControl)
    {
        @Inject
        public Registered {}

        public List<PropertyMetadata<?>> properties(Function<Properties, List<PropertyMetadata<?>>> kind)
        {
            return properties.stream().flatMap(declared -> kind.apply(declared).stream()).collect(toImmutableList());
        }
    }

    @Override
    public void configure(Binder binder)
    {
        binder.bind(Registered.class).in(SINGLETON);
        Stream.of(Properties.class, Procedure.class, TableProcedureMetadata.class, ConnectorTableFunction.class, SystemTable.class)
                .forEach(type -> newSetBinder(binder, type));
        Stream.of(FunctionProvider.class, ConnectorPageSinkProvider.class, ConnectorAccessControl.class)
                .forEach(type -> newOptionalBinder(binder, type));
    }

    public static void bindProperties(Binder binder, Class<? extends Properties> properties)
    {
        newSetBinder(binder, Properties.class).addBinding().to(properties).in(SINGLETON);
    }

    /// Routes table handles, or table function handles, of one class to their split manager.
    public static void bindSplits(Binder binder, Class<?> handleClass, Class<? extends ConnectorSplitManager> manager)
    {
        newMapBinder(binder, new TypeLiteral<Class<?>>() {}, TypeLiteral.get(ConnectorSplitManager.class)).addBinding(handleClass).to(manager).in(SINGLETON);
    }

    /// Routes partitioning handles of one class to their provider.
    public static void bindPartitioning(Binder binder, Class<? extends ConnectorPartitioningHandle> handleClass, Class<? extends ConnectorNodePartitioningProvider> provider)
    {
        newMapBinder(binder, new TypeLiteral<Class<?>>() {}, TypeLiteral.get(ConnectorNodePartitioningProvider.class)).addBinding(handleClass).to(provider).in(SINGLETON);
    }

    /// Routes splits of one class to their page sources.
    public static void bindPageSources(Binder binder, Class<? extends ConnectorSplit> splitClass, Class<? extends ConnectorPageSourceProviderFactory> factory)
    {
        newMapBinder(binder, new TypeLiteral<Class<?>>() {}, TypeLiteral.get(ConnectorPageSourceProviderFactory.class)).addBinding(splitClass).to(factory).in(SINGLETON);
    }
}
