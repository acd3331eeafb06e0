package io.serac.plugin.changes;

import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.planner.schema.Column;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.inspect.FunctionScan;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ReturnTypeSpecification.GenericTable;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/// A table function whose first two arguments name a table, all of which the user must be allowed to read.
public abstract class HistoryFunction
        extends AbstractConnectorTableFunction
{
    private final Transactions transactions;

    protected HistoryFunction(Transactions transactions, String name, String description, List<ArgumentSpecification> laterArguments)
    {
        super("system",
                name,
                Stream.concat(Stream.of("SCHEMA_NAME", "TABLE_NAME").map(argument -> argument(argument, VARCHAR).build()), laterArguments.stream()).toList(),
                GenericTable.GENERIC_TABLE,
                description);
        this.transactions = transactions;
    }

    protected abstract FunctionScan call(ConnectorSession session, CatalogTable table, Map<String, Argument> arguments, ConnectorAccessControl accessControl);

    @Override
    public final TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        CatalogTable table = transactions.state(transaction).table(session, new SchemaTableName(name(arguments, "SCHEMA_NAME"), name(arguments, "TABLE_NAME")));
        TableAccess.checkCanReadAll(accessControl, table.name(), table.metadata().schema());
        FunctionScan call = call(session, table, arguments, accessControl);
        return TableFunctionAnalysis.builder()
                .returnedType(new Descriptor(call.columns().stream().map(column -> new Descriptor.Field(column.name().toLowerCase(ENGLISH), Optional.of(column.type()))).toList()))
                .handle(call)
                .build();
    }

    protected static ScalarArgumentSpecification.Builder argument(String name, Type type)
    {
        return ScalarArgumentSpecification.builder().name(name).type(type);
    }

    /// A column that the function adds. Its id is far from those of the table's own.
    protected static Column resultColumn(int index, String name, Type type)
    {
        return new Column(Integer.MIN_VALUE + index, List.of(), name, type);
    }

    static Optional<Object> value(Map<String, Argument> arguments, String name)
    {
        return Optional.ofNullable(((ScalarArgument) requireNonNull(arguments.get(name))).getValue());
    }

    protected final Object required(Map<String, Argument> arguments, String name)
    {
        return value(arguments, name).orElseThrow(() -> new TrinoException(INVALID_FUNCTION_ARGUMENT, "Argument %s of %s may not be null".formatted(name, getName())));
    }

    private String name(Map<String, Argument> arguments, String argument)
    {
        String name = ((Slice) required(arguments, argument)).toStringUtf8();
        if (name.isEmpty()) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Argument %s of %s may not be empty".formatted(argument, getName()));
        }
        return name;
    }
}
