package io.serac.plugin.maintenance.cleanup;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableStorage;
import io.serac.plugin.connector.Procedures;
import io.serac.plugin.ddl.TablePurger;
import io.trino.filesystem.FileEntry;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import org.apache.iceberg.TableMetadata;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.type.VarcharType.VARCHAR;

/// Drops a table and deletes its files: `CALL system.purge_table(schema_name, table_name)`, and `DROP TABLE` where the catalog says so.
public record Purge(SeracCatalog catalog, Ownerships ownerships)
        implements TablePurger
{
    @Inject
    public Purge {}

    public Procedure procedure()
    {
        return Procedures.of("purge_table", List.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR)), call -> {
            SchemaTableName name = call.tableName();
            call.accessControl().checkCanDropTable(null, name);
            dropWithFiles(call.session(), catalog.loadTable(call.session(), name).orElseThrow(() -> new TableNotFoundException(name)), () -> catalog.dropTable(call.session(), name));
        });
    }

    /// A table whose files must stay can still be dropped.
    @Override
    public void purge(ConnectorSession session, CatalogTable table, Runnable removeName)
    {
        if (Ownership.canDelete(table)) {
            dropWithFiles(session, table, removeName);
        }
        else {
            removeName.run();
        }
    }

    private void dropWithFiles(ConnectorSession session, CatalogTable table, Runnable removeName)
    {
        Ownership ownership = ownerships.of(session, table);
        TableMetadata metadata = table.metadata();
        Set<String> files = new HashSet<>();
        new References(table, ownerships.planner()).walk(metadata, (path, _) -> files.add(path));
        for (FileEntry file : MetadataMarks.unlogged(MetadataMarks.list(table.storage(), TableStorage.metadataFolder(metadata.location(), metadata.properties())), metadata)) {
            if (MetadataMarks.owner(table.storage(), file).filter(uuid -> uuid.equals(metadata.uuid())).isPresent()) {
                files.add(file.location().toString());
            }
        }
        Ownership.Deletable deletable = ownership.amongFormer(files, Optional.empty());
        removeName.run();
        deletable.delete();
    }
}
