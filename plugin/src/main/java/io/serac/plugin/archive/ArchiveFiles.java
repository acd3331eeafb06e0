package io.serac.plugin.archive;

import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.maintenance.Arguments;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.session.PropertyMetadata;
import software.amazon.awssdk.services.s3.model.StorageClass;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.session.PropertyMetadata.integerProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Locale.ENGLISH;

/// `archive_files(storage_type, [start_days], [dry_run]) [WHERE ...]`
final class ArchiveFiles
        extends FileProcedure<ArchiveFiles.Outcome>
{
    private static final String STORAGE_TYPE = "storage_type";
    private static final String START_DAYS = "start_days";
    private static final Set<StorageClass> CLASSES = Sets.immutableEnumSet(
            StorageClass.STANDARD_IA,
            StorageClass.ONEZONE_IA,
            StorageClass.INTELLIGENT_TIERING,
            StorageClass.GLACIER_IR,
            StorageClass.GLACIER,
            StorageClass.DEEP_ARCHIVE);

    enum Outcome
    {
        ARCHIVED, ALREADY_ARCHIVED, TOO_RECENT, PARTLY_MATCHING, TOO_LARGE
    }

    @Inject
    ArchiveFiles(S3Clients clients, TableReaders readers)
    {
        super(clients, readers, Outcome.class);
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(
                stringProperty(STORAGE_TYPE, "An S3 storage class; Archive means GLACIER", null, false),
                integerProperty(START_DAYS, "Move only files that are at least this many days old", 0, false),
                Arguments.DRY_RUN);
    }

    /// It can put rows out of every reader's reach, as a delete does.
    @Override
    @SuppressWarnings("NullAway")
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        TableAccess.checkCanReadAll(accessControl, invocation.table().name(), invocation.table().metadata().schema());
        accessControl.checkCanDeleteFromTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    void prepare(Invocation invocation)
    {
        target(invocation);
        int days = invocation.required(START_DAYS, Integer.class);
        checkProcedureArgument(days >= 0, "start_days cannot be negative: %s", days);
    }

    /// The `WHERE` is pushed down as a query's is, so it is exact: Trino refuses the statement if any of it is left over.
    @Override
    List<Found> choose(Invocation invocation, TableRows table, ConnectorTableHandle source)
    {
        return table.files(((SeracTableHandle) source).filter(), _ -> true);
    }

    @Override
    Outcome handle(Invocation invocation, S3Objects objects, Found file, StoredObject object)
    {
        StorageClass target = target(invocation);
        int days = invocation.required(START_DAYS, Integer.class);
        if (object.isIn(target) || object.availability() != StoredObject.Availability.READABLE) {
            return Outcome.ALREADY_ARCHIVED;
        }
        if (!file.whole()) {
            return Outcome.PARTLY_MATCHING;
        }
        if (days > 0 && object.head().lastModified().isAfter(invocation.session().getStart().minus(days, ChronoUnit.DAYS))) {
            return Outcome.TOO_RECENT;
        }
        if (object.isTooLargeToMove()) {
            return Outcome.TOO_LARGE;
        }
        if (!Arguments.dryRun(invocation)) {
            objects.move(object, target);
        }
        return Outcome.ARCHIVED;
    }

    private static StorageClass target(Invocation invocation)
    {
        String name = invocation.required(STORAGE_TYPE, String.class);
        StorageClass target = name.equalsIgnoreCase("Archive") ? StorageClass.GLACIER : StorageClass.fromValue(name.toUpperCase(ENGLISH));
        checkProcedureArgument(CLASSES.contains(target), "storage_type must be Archive or one of %s: %s", CLASSES, name);
        return target;
    }
}
