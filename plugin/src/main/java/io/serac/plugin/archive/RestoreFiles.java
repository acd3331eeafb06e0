package io.serac.plugin.archive;

import com.google.inject.Inject;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.maintenance.Arguments;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.scan.FileChoice;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Optional;

/// `restore_files([dry_run]) [WHERE ...]`: takes each file that a query with that `WHERE` may read one step back to the catalog's storage class.
final class RestoreFiles
        extends FileProcedure<RestoreFiles.Outcome>
{
    enum Outcome
    {
        RESTORED, STARTED, PENDING, NOT_ARCHIVED, TOO_LARGE
    }

    private final ConnectorExpressionEvaluator evaluator;

    @Inject
    RestoreFiles(S3Clients clients, TableReaders readers, ConnectorExpressionEvaluator evaluator)
    {
        super(clients, readers, Outcome.class);
        this.evaluator = evaluator;
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(Arguments.DRY_RUN);
    }

    @Override
    @SuppressWarnings("NullAway")
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        TableAccess.checkCanReadAll(accessControl, invocation.table().name(), invocation.table().metadata().schema());
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    void prepare(Invocation invocation)
    {
        FileChoice.expect(invocation.session(), invocation.transaction());
    }

    @Override
    List<Found> choose(Invocation invocation, TableRows table, ConnectorTableHandle source)
    {
        FileChoice choice = FileChoice.of(source);
        return table.files(choice.filter(), choice.mayMatch(invocation.session(), evaluator, invocation.table().storage()));
    }

    @Override
    Outcome handle(Invocation invocation, S3Objects objects, Found file, StoredObject object)
    {
        Outcome outcome = switch (object.availability()) {
            case ARCHIVED -> Outcome.STARTED;
            case RESTORING -> Outcome.PENDING;
            case READABLE, RESTORED -> {
                if (object.isIn(objects.usualClass())) {
                    yield Outcome.NOT_ARCHIVED;
                }
                yield object.isTooLargeToMove() ? Outcome.TOO_LARGE : Outcome.RESTORED;
            }
        };
        if (outcome == Outcome.STARTED && !Arguments.dryRun(invocation)) {
            objects.startRestore(object);
        }
        if (outcome == Outcome.RESTORED && !Arguments.dryRun(invocation)) {
            objects.move(object, objects.usualClass());
        }
        return outcome;
    }
}
