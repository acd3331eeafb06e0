package io.serac.plugin.write;

import com.google.common.base.Suppliers;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import static io.serac.plugin.TestingLake.lake;

/// The driver of a second Serac catalog on the same tables, through which a test can step into the next commit.
/// That catalog also has so small a write buffer that it spills.
public final class HookedDriver
        extends JDBC
{
    interface Hook
    {
        /// @param swap points the catalog at the new metadata
        Object around(Callable<Object> swap)
                throws Exception;
    }

    private static final AtomicReference<@Nullable Hook> NEXT_COMMIT = new AtomicReference<>();
    private static final AtomicBoolean DOWN = new AtomicBoolean();
    private static final Supplier<String> CATALOG = Suppliers.memoize(() -> {
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.put("iceberg.jdbc-catalog.driver-class", HookedDriver.class.getName());
        properties.put("serac.write-buffer-size", "1MB");
        lake().runner().createCatalog("hooked", "serac", properties);
        return "hooked";
    });

    static String catalog()
    {
        return CATALOG.get();
    }

    static void execute(String sql, Hook hook)
    {
        NEXT_COMMIT.set(hook);
        try {
            lake().rows(Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog()).build(), sql);
        }
        finally {
            NEXT_COMMIT.set(null);
            DOWN.set(false);
        }
    }

    /// Fails every call for the rest of the statement.
    static SQLException goDown()
    {
        DOWN.set(true);
        return new SQLException("timed out");
    }

    @Override
    public Connection connect(String url, Properties properties)
            throws SQLException
    {
        Connection connection = super.connect(url, properties);
        return (Connection) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
            if (DOWN.get() && method.getName().equals("prepareStatement")) {
                throw goDown();
            }
            Object result = call(connection, method, arguments);
            return result instanceof PreparedStatement statement ? hooked(statement, arguments[0].toString().matches("(UPDATE|INSERT INTO) iceberg_tables.*")) : result;
        });
    }

    private static Object hooked(PreparedStatement statement, boolean commits)
    {
        return Proxy.newProxyInstance(HookedDriver.class.getClassLoader(), new Class<?>[] {PreparedStatement.class}, (_, method, arguments) -> {
            Hook hook = commits && method.getName().equals("executeUpdate") ? NEXT_COMMIT.getAndSet(null) : null;
            if (hook != null) {
                return hook.around(statement::executeUpdate);
            }
            Callable<Object> call = () -> call(statement, method, arguments);
            return method.getName().startsWith("execute") ? Faults.intercept(null, method.getName(), "", call, SQLException::new) : call.call();
        });
    }

    static Object call(Object target, Method method, Object[] arguments)
            throws Exception
    {
        try {
            return method.invoke(target, arguments);
        }
        catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
