package io.serac.plugin.ddl;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.connector.Procedures;
import io.serac.plugin.folder.Neighbours;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;

import java.util.List;
import java.util.Map;

import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The procedures that put an existing table's name into the catalog, and take it out.
public record Registration(SeracCatalog catalog, DdlConfig config, Neighbours neighbours)
{
    @Inject
    public Registration {}

    Procedure registerProcedure()
    {
        return Procedures.of(
                "register_table",
                List.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR), new Argument("TABLE_LOCATION", VARCHAR), new Argument("METADATA_FILE_NAME", VARCHAR, false, null)),
                this::register);
    }

    Procedure unregisterProcedure()
    {
        return Procedures.of("unregister_table", List.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR)), this::unregister);
    }

    private void register(Procedures.Call call)
    {
        if (!config.isRegisterTableEnabled()) {
            throw new TrinoException(PERMISSION_DENIED, "register_table procedure is disabled: set iceberg.register-table-procedure.enabled=true");
        }
        SchemaTableName name = call.tableName();
        call.accessControl().checkCanCreateTable(null, name, Map.of());
        neighbours.checkCanTakeFiles(call.session(), call.accessControl(), name, call.text(2));
        catalog.registerTable(call.session(), name, call.text(2), call.optional(3, String.class));
    }

    private void unregister(Procedures.Call call)
    {
        call.accessControl().checkCanDropTable(null, call.tableName());
        catalog.unregisterTable(call.session(), call.tableName());
    }
}
