package io.serac.plugin.archive;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.execute.TableProcedures;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3SecurityMappingEnabledConfig;
import io.trino.spi.function.table.ConnectorTableFunction;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

public class ArchiveModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        // Trino's file system module binds them only under fs.s3.enabled
        newOptionalBinder(binder, S3FileSystemConfig.class);
        newOptionalBinder(binder, S3SecurityMappingEnabledConfig.class);
        binder.bind(S3Clients.class).in(SINGLETON);

        TableProcedures.bind(binder, ArchiveFiles.class, "archive_files");
        TableProcedures.bind(binder, RestoreFiles.class, "restore_files");
        Extensions.bindSplits(binder, FileProcedure.NoRows.class, FileProcedure.NoSplits.class);

        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(ArchiveStatusFunction.class).in(SINGLETON);
        Extensions.bindSplits(binder, ArchiveStatusFunction.Call.class, ArchiveStatusFunction.class);
    }
}
