package io.serac.plugin.ddl.layout;

import com.google.inject.Inject;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.Refusals;
import io.serac.plugin.ddl.property.SqlProperties;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.TableMetadata;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

/// Changes one field of a table's partitioning. No data is rewritten.
public abstract class ChangePartitionField
        implements TableProcedure.Local
{
    private static final PropertyMetadata<?> FIELD = stringProperty("field", "Partition field, such as day(ts)", null, false);
    private static final PropertyMetadata<?> REPLACEMENT = stringProperty("replacement", "Partition field to take its place", null, false);

    private final Commits commits;

    private ChangePartitionField(Commits commits)
    {
        this.commits = commits;
    }

    abstract void edit(Invocation invocation, TableMetadata table, List<Term> terms);

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(FIELD);
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanSetTableProperties(null, invocation.table().name(), Map.of(SqlProperties.PARTITIONING, Optional.empty()));
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        commits.commit(invocation.table(), transaction -> Refusals.run(INVALID_PROCEDURE_ARGUMENT, "change the partitioning of table " + invocation.table().name(), () ->
                Commits.edit(transaction, table -> {
                    List<Term> terms = new ArrayList<>(PartitionSpecs.terms(table));
                    edit(invocation, table, terms);
                    return PartitionSpecs.evolve(table, terms);
                })));
        return Map.of();
    }

    /// Of the field that the `field` argument spells, or names as `$partitions` does.
    private static int position(Invocation invocation, TableMetadata table, List<Term> terms)
    {
        String text = invocation.required(FIELD.getName(), String.class);
        int position = terms.indexOf(table.spec().fields().stream()
                .filter(field -> field.name().equalsIgnoreCase(text.strip()))
                .findFirst()
                .map(Term::of)
                .orElseGet(() -> Term.parse(table.schema(), text)));
        checkArgument(position >= 0, "'%s' is not among its partition fields, %s", text, PartitionSpecs.toSql(table, table.schema()));
        return position;
    }

    /// `add_partition_field(field)`
    public static final class Add
            extends ChangePartitionField
    {
        @Inject
        public Add(Commits commits)
        {
            super(commits);
        }

        @Override
        void edit(Invocation invocation, TableMetadata table, List<Term> terms)
        {
            terms.add(Term.parse(table.schema(), invocation.required(FIELD.getName(), String.class)));
        }
    }

    /// `drop_partition_field(field)`
    public static final class Drop
            extends ChangePartitionField
    {
        @Inject
        public Drop(Commits commits)
        {
            super(commits);
        }

        @Override
        void edit(Invocation invocation, TableMetadata table, List<Term> terms)
        {
            terms.remove(position(invocation, table, terms));
        }
    }

    /// `replace_partition_field(field, replacement)`
    public static final class Replace
            extends ChangePartitionField
    {
        @Inject
        public Replace(Commits commits)
        {
            super(commits);
        }

        @Override
        public List<PropertyMetadata<?>> arguments()
        {
            return List.of(FIELD, REPLACEMENT);
        }

        @Override
        void edit(Invocation invocation, TableMetadata table, List<Term> terms)
        {
            terms.set(position(invocation, table, terms), Term.parse(table.schema(), invocation.required(REPLACEMENT.getName(), String.class)));
        }
    }
}
