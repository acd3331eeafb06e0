package io.serac.benchmark.query;


import java.util.List;

/// A step on one table, in one catalog, from one client.
record Workload(String group, String name, Step step, Dataset dataset, Catalog catalog, Client client)
{
    enum Client
    {
        JDBC, CLI, LAUNCHER
    }

    Workload in(Catalog other)
    {
        return new Workload(group, other.label() + ": " + name, step, dataset, other, client);
    }

    Workload from(Client other)
    {
        return new Workload(group, name, step, dataset, catalog, other);
    }

    List<Engine> engines()
    {
        if (step.seracOnly() || catalog.seracOnly()) {
            return List.of(Engine.SERAC);
        }
        // Metadata tables have a dollar sign in their names
        boolean plainScan = dataset.plainFiles() && catalog == Catalog.SQLITE && !step.changes() && client == Client.JDBC && !step.sql().contains("$");
        return plainScan ? List.of(Engine.values()) : List.of(Engine.BUNDLED, Engine.SERAC);
    }

    String label()
    {
        return group + ": " + name;
    }
}
