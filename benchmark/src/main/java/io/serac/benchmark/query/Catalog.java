package io.serac.benchmark.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.serac.catalog.HiveMetastoreServer;
import io.serac.catalog.PostgreSql;
import io.serac.catalog.Service;
import io.serac.catalog.rest.RestServer;
import io.serac.server.Checkout;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/// Where tables are recorded. Every [Dataset] is in `SQLITE`; the others start anew in each run.
enum Catalog
{
    SQLITE("SQLite"),
    POSTGRESQL("PostgreSQL", "postgresql"),
    REST("REST"),
    HIVE("Hive", "postgresql", "hive"),
    GLUE("Glue", "moto"),
    NESSIE("Nessie", "nessie"),
    HADOOP("Hadoop"),
    HADOOP_ON_S3("Hadoop on S3", "moto");

    private final String label;
    private final ImmutableList<String> services;

    Catalog(String label, String... services)
    {
        this.label = label;
        this.services = ImmutableList.copyOf(services);
    }

    String label()
    {
        return label;
    }

    boolean seracOnly()
    {
        return this == HADOOP || this == HADOOP_ON_S3;
    }

    boolean isInstalled()
    {
        return services.stream().allMatch(Service::isInstalled);
    }

    /// Returns the settings that reach it.
    ///
    /// @param scratch an empty folder
    /// @param started is given what must be closed afterwards
    Map<String, String> start(Lakehouse lakehouse, Path scratch, Consumer<AutoCloseable> started)
            throws Exception
    {
        String warehouse = "file://" + scratch.resolve("warehouse");
        return switch (this) {
            case SQLITE -> jdbc("org.sqlite.JDBC", LibraryWriter.url(lakehouse.database()), lakehouse.warehouse());
            case POSTGRESQL -> {
                PostgreSql database = new PostgreSql(scratch);
                started.accept(database);
                String url = "%s?user=%s&password=%s".formatted(database.url(), PostgreSql.USER, PostgreSql.PASSWORD);
                // The bundled connector does not create the catalog's own tables
                LibraryWriter.connect(url, warehouse).close();
                yield jdbc("org.postgresql.Driver", url, warehouse);
            }
            case REST -> {
                // On a copy of the database, it has the data sets too
                JdbcCatalog backing = LibraryWriter.connect(LibraryWriter.url(Files.copy(lakehouse.database(), scratch.resolve("catalog.db"))), warehouse);
                started.accept(backing);
                yield Map.of("iceberg.catalog.type", "rest", "iceberg.rest-catalog.uri", RestServer.start(backing, started));
            }
            case HIVE -> {
                Map<String, String> metastore = Map.of("hive.metastore.uri", "thrift://127.0.0.1:" + HiveMetastoreServer.start(scratch, started), "hive.metastore.thrift.client.read-timeout", "60s");
                Session hive = lakehouse.open("legacy", "hive", metastore);
                started.accept(hive);
                yield ImmutableMap.<String, String>builder().putAll(metastore).put("iceberg.catalog.type", "hive_metastore").buildOrThrow();
            }
            case GLUE -> Map.of(
                    "iceberg.catalog.type", "glue",
                    "hive.metastore.glue.endpoint-url", keep(Service.moto(scratch), started).awaitAddress(),
                    "hive.metastore.glue.region", "us-east-1",
                    "hive.metastore.glue.aws-access-key", "unused",
                    "hive.metastore.glue.aws-secret-key", "unused",
                    "hive.metastore.glue.default-warehouse-dir", warehouse);
            case NESSIE -> {
                Path launcher = Checkout.current().home().resolve("catalog/src/test/services/nessie/NessieServer.java");
                String uri = keep(new Service(scratch, Service.java("nessie", launcher.toString())), started).await("(?<=Serving at )\\S+(?=\\R)");
                yield Map.of("iceberg.catalog.type", "nessie", "iceberg.nessie-catalog.uri", uri, "iceberg.nessie-catalog.default-warehouse-dir", warehouse);
            }
            case HADOOP -> Map.of("iceberg.catalog.type", "hadoop", "iceberg.hadoop-catalog.warehouse", warehouse);
            case HADOOP_ON_S3 -> {
                String endpoint = keep(Service.moto(scratch), started).awaitAddress();
                try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
                    client.send(HttpRequest.newBuilder(URI.create(endpoint + "/bucket")).PUT(HttpRequest.BodyPublishers.noBody()).build(), HttpResponse.BodyHandlers.discarding());
                }
                yield Map.of("iceberg.catalog.type", "hadoop", "iceberg.hadoop-catalog.warehouse", "s3://bucket", "s3.endpoint", endpoint);
            }
        };
    }

    private static Service keep(Service service, Consumer<AutoCloseable> started)
    {
        started.accept(service);
        return service;
    }

    private static Map<String, String> jdbc(String driver, String url, String warehouse)
    {
        return Map.of(
                "iceberg.catalog.type", "jdbc",
                "iceberg.jdbc-catalog.catalog-name", LibraryWriter.CATALOG,
                "iceberg.jdbc-catalog.driver-class", driver,
                "iceberg.jdbc-catalog.connection-url", url,
                "iceberg.jdbc-catalog.default-warehouse-dir", warehouse);
    }
}
