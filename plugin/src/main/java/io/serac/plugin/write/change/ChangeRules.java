package io.serac.plugin.write.change;

import io.serac.plugin.table.WriteProperties;
import org.apache.iceberg.IsolationLevel;
import org.apache.iceberg.RowLevelOperationMode;

import java.util.List;
import java.util.Optional;

/// How a table wants a kind of statement to change its rows.
public record ChangeRules(boolean copyOnWrite, boolean serializable)
{
    /// @param statements `delete`, `update` or `merge`; of several, the stricter rule of each kind holds
    public static ChangeRules of(WriteProperties properties, int formatVersion, List<String> statements)
    {
        return new ChangeRules(
                formatVersion < 2 || statements.stream().anyMatch(statement ->
                        properties.get("write.%s.mode".formatted(statement), RowLevelOperationMode::fromName).equals(Optional.of(RowLevelOperationMode.COPY_ON_WRITE))),
                statements.stream().anyMatch(statement ->
                        !properties.get("write.%s.isolation-level".formatted(statement), IsolationLevel::fromName).equals(Optional.of(IsolationLevel.SNAPSHOT))));
    }
}
