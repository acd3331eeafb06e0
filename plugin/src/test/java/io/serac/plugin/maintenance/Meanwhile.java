package io.serac.plugin.maintenance;

import io.airlift.slice.Slice;
import io.trino.metadata.InternalFunctionBundle;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;

import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

import static io.serac.plugin.TestingLake.lake;

/// Makes races certain: an action runs in the middle of a statement, after it has loaded its table and before it commits.
public final class Meanwhile
{
    private static final Map<String, Runnable> ACTIONS = new ConcurrentHashMap<>();

    static {
        lake().runner().addFunctions(InternalFunctionBundle.builder().scalars(Meanwhile.class).build());
    }

    private Meanwhile() {}

    /// A SQL expression that has the value of `text`, and runs the action when it is first evaluated.
    public static String meanwhile(String text, Runnable action)
    {
        String key = UUID.randomUUID().toString();
        ACTIONS.put(key, action);
        return "meanwhile('%s', %s)".formatted(key, text);
    }

    @ScalarFunction("meanwhile")
    @SqlType("varchar")
    public static Slice evaluate(@SqlType("varchar") Slice key, @SqlType("varchar") Slice value)
    {
        Optional.ofNullable(ACTIONS.remove(key.toStringUtf8())).ifPresent(Runnable::run);
        return value;
    }
}
