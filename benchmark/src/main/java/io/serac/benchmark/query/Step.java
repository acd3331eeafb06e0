package io.serac.benchmark.query;

import java.util.List;
import java.util.Optional;

/// One timed statement, and the untimed ones around it. [Lakehouse#fill] lists the names that they may have in braces.
///
/// @param check present if the statement changes something: a query whose answer shows what it did
/// @param seracOnly whether the bundled connector lacks the statement
/// @param timedCold whether it is also timed on new catalogs, which take longer to create than most statements to run
record Step(String name, List<String> before, String sql, Optional<String> check, List<String> after, boolean seracOnly, boolean timedCold)
{
    static Step read(String name, String sql)
    {
        return new Step(name, List.of(), sql, Optional.empty(), List.of(), false, false);
    }

    static Step change(String name, String sql, String check)
    {
        return new Step(name, List.of(), sql, Optional.of(check), List.of(), false, false);
    }

    Step before(String... statements)
    {
        return new Step(name, List.of(statements), sql, check, after, seracOnly, timedCold);
    }

    Step after(String... statements)
    {
        return new Step(name, before, sql, check, List.of(statements), seracOnly, timedCold);
    }

    Step alone()
    {
        return new Step(name, before, sql, check, after, true, timedCold);
    }

    Step alsoCold()
    {
        return new Step(name, before, sql, check, after, seracOnly, true);
    }

    boolean changes()
    {
        return check.isPresent();
    }
}
