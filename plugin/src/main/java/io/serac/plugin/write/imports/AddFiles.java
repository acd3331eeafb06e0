package io.serac.plugin.write.imports;

import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.common.filter.Filter;
import io.serac.planner.schema.Layout;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.ddl.DdlConfig;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.folder.Neighbours;
import io.serac.plugin.read.FileReader;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.WriteCommits;
import io.serac.plugin.write.WrittenRows;
import io.serac.plugin.write.change.Parallel;
import io.serac.plugin.write.change.Removals;
import io.serac.plugin.write.file.Fragment;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.imports.HiveFolders.Listed;
import io.serac.plugin.write.imports.HiveFolders.Recursion;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static org.apache.iceberg.TableProperties.DEFAULT_NAME_MAPPING;

/// `add_files`: makes files part of a table where they are. They are never deleted if it fails.
public record AddFiles(DdlConfig config, WriteCommits commits, Neighbours neighbours)
        implements TableProcedure.Local
{
    private static final String LOCATION = "location";
    private static final String FORMAT = "format";
    private static final String RECURSION = "recursive_directory";

    public enum Format
    {
        PARQUET, ORC, AVRO
    }

    private record Inspected(WrittenRows rows, Set<String> fieldNames) {}

    @Inject
    public AddFiles {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(
                stringProperty(LOCATION, "A file, or a folder of files", null, false),
                enumProperty(FORMAT, "The files' format", Format.class, null, false),
                enumProperty(RECURSION, "Whether to look into folders that are not partitions", Recursion.class, Recursion.FAIL, false));
    }

    @Override
    @SuppressWarnings("NullAway")
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        if (!config.isAddFilesEnabled()) {
            throw new TrinoException(PERMISSION_DENIED, "add_files procedure is disabled");
        }
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
        neighbours.checkCanTakeFiles(invocation.session(), accessControl, invocation.table().name(), location(invocation).toString());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        CatalogTable table = invocation.table();
        TableVersion version = TableVersion.current(table);
        Layout layout = version.files().layout(table.metadata().defaultSpecId());
        FileFormat format = FileFormat.valueOf(invocation.required(FORMAT, Format.class).name());
        List<Listed> listed = new HiveFolders(table.storage().fileSystem(), version.schema(), layout).list(location(invocation), invocation.required(RECURSION, Recursion.class));
        return add(invocation.session(), table, Multimaps.index(listed, _ -> format));
    }

    /// @return the procedure's figures
    public Map<String, Long> add(ConnectorSession session, CatalogTable table, Multimap<FileFormat, Listed> listed)
    {
        table.checkWritable();
        Inspected inspected = inspect(session, table, listed);
        Set<String> places = listed.values().stream().map(file -> Locations.canonical(file.location().toString())).collect(toImmutableSet());

        commits.commit(session, table, TableVersion.current(table), inspected.rows(), (head, _) -> {
            head.rows().files(Filter.all(), entry -> places.contains(Locations.canonical(table.storage().resolve(entry.path().toStringUtf8()).toString()))).forEach(file -> {
                throw new TrinoException(ALREADY_EXISTS, "File already exists: " + file.path());
            });
            if (!listed.isEmpty()) {
                mapNames(head.transaction(), table, inspected.fieldNames());
            }
            return Removals.NONE;
        });
        return Map.of("added_data_files", (long) listed.size());
    }

    /// Commits a table that is not yet in the catalog, with these as its first files.
    public void addToNewTable(ConnectorSession session, Transaction staged, Multimap<FileFormat, Listed> listed)
    {
        CatalogTable table = CatalogTable.stagedBy(staged);
        Inspected inspected = inspect(session, table, listed);
        mapNames(staged, table, inspected.fieldNames());
        commits.commitStaged(session, staged, inspected.rows());
    }

    private Inspected inspect(ConnectorSession session, CatalogTable table, Multimap<FileFormat, Listed> listed)
    {
        TableVersion version = TableVersion.current(table);
        FileReader reader = commits.readers().create(session, version, Filter.all(), table.credentials()).files();
        FileInspector inspector = new FileInspector(table.storage(), WriteTarget.of(session, table), reader, commits.readers().typeManager());
        List<NewFile> files = Parallel.map(List.copyOf(listed.entries()), file -> inspector.inspect(file.getValue(), file.getKey()), commits.executor());
        return new Inspected(WrittenRows.of(List.of(Fragment.ofFiles(files, Map.of()))), inspector.fieldNames());
    }

    private static void mapNames(Transaction transaction, CatalogTable table, Set<String> spellings)
    {
        NameMapping mapping = Optional.ofNullable(Commits.metadata(transaction).properties().get(DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson)
                .orElseGet(() -> MappingUtil.create(table.metadata().schema()));
        String json = NameMappingParser.toJson(NameMapping.of(withSpellings(mapping.asMappedFields(), spellings)));
        transaction.updateProperties().set(DEFAULT_NAME_MAPPING, json).commit();
    }

    private static Location location(Invocation invocation)
    {
        String location = invocation.required(LOCATION, String.class);
        Locations.checkAbsolute(INVALID_PROCEDURE_ARGUMENT, location);
        return invocation.table().storage().resolve(location);
    }

    /// Other engines match a mapping's names in exact letter case, so it needs the files' own spellings.
    private static MappedFields withSpellings(MappedFields fields, Set<String> spellings)
    {
        Set<String> taken = fields.fields().stream().flatMap(field -> field.names().stream()).collect(Collectors.toCollection(HashSet::new));
        List<MappedField> extended = new ArrayList<>();
        for (MappedField field : fields.fields()) {
            Set<String> names = new LinkedHashSet<>(field.names());
            for (String spelling : spellings) {
                if (field.names().stream().anyMatch(spelling::equalsIgnoreCase) && taken.add(spelling)) {
                    names.add(spelling);
                }
            }
            extended.add(MappedField.of(field.id(), names, field.nestedMapping() == null ? null : withSpellings(field.nestedMapping(), spellings)));
        }
        return MappedFields.of(extended);
    }
}
