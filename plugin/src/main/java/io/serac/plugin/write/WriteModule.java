package io.serac.plugin.write;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.execute.TableProcedures;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.imports.AddFiles;
import io.serac.plugin.write.partition.BucketSqlFunction;
import io.serac.plugin.write.partition.WritePartitioning;
import io.serac.plugin.write.statistics.Analysis;
import io.serac.plugin.write.statistics.DropStatistics;
import io.serac.plugin.write.statistics.HeldSketches;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.function.FunctionProvider;

import java.util.stream.Stream;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class WriteModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WriteConfig.class);
        Extensions.bindProperties(binder, WriteSession.class);
        Extensions.bindProperties(binder, Analysis.class);
        TableProcedures.bind(binder, AddFiles.class, "add_files");
        TableProcedures.bind(binder, DropStatistics.class, "drop_extended_stats");
        newOptionalBinder(binder, FunctionProvider.class).setBinding().to(BucketSqlFunction.class).in(SINGLETON);
        Stream.of(DataWriters.class, HeldSketches.class, WriteCommits.class, Inserts.class, RowChanges.class, Analysis.class).forEach(service -> binder.bind(service).in(SINGLETON));
        newOptionalBinder(binder, ConnectorPageSinkProvider.class).setBinding().to(PageSinks.class).in(SINGLETON);
        Extensions.bindPartitioning(binder, WritePartitioning.Handle.class, WritePartitioning.class);
    }
}
