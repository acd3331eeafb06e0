package io.serac.plugin.connector;

import com.google.common.primitives.Primitives;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static java.util.Locale.ENGLISH;

/// Declares `CALL system.name(...)` procedures as plain lambdas.
public final class Procedures
{
    private Procedures() {}

    /// One invocation. Arguments are found by position.
    public record Call(ConnectorSession session, ConnectorAccessControl accessControl, List<Argument> declared, List<@Nullable Object> values)
    {
        /// From the first two arguments.
        public SchemaTableName tableName()
        {
            return new SchemaTableName(text(0), text(1));
        }

        public String text(int position)
        {
            String text = optional(position, String.class).orElse("");
            checkProcedureArgument(!text.isEmpty(), "%s cannot be null or empty", declared.get(position).getName().toLowerCase(ENGLISH));
            return text;
        }

        public <T> Optional<T> optional(int position, Class<T> type)
        {
            return Optional.ofNullable(type.cast(values.get(position)));
        }
    }

    /// Arguments may be varchar, bigint or boolean.
    public static Procedure of(String name, List<Argument> arguments, Consumer<Call> body)
    {
        List<Class<?>> parameters = new ArrayList<>(List.of(ConnectorSession.class, ConnectorAccessControl.class));
        arguments.forEach(argument -> parameters.add(argument.getType() instanceof VarcharType ? String.class : Primitives.wrap(argument.getType().getJavaType())));
        try {
            MethodHandle invoke = MethodHandles.lookup().findStatic(
                    Procedures.class,
                    "invoke",
                    MethodType.methodType(void.class, Consumer.class, List.class, ConnectorSession.class, ConnectorAccessControl.class, Object[].class));
            return new Procedure("system", name, arguments, MethodHandles.insertArguments(invoke, 0, body, arguments)
                    .asCollector(Object[].class, arguments.size())
                    .asType(MethodType.methodType(void.class, parameters)));
        }
        catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    static void invoke(Consumer<Call> body, List<Argument> declared, ConnectorSession session, ConnectorAccessControl accessControl, @Nullable Object[] values)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(Procedures.class.getClassLoader())) {
            body.accept(new Call(session, accessControl, declared, Arrays.asList(values)));
        }
    }
}
