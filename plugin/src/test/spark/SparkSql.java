import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/// Runs each line of its input in Spark, on the Hadoop catalog in a folder. Prints each row, and then a line to say that it is done.
void main(String[] arguments)
{
    SparkSession spark = SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.defaultCatalog", "lake")
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.cache-enabled", "false")
            .config("spark.sql.catalog.lake.warehouse", arguments[0])
            .getOrCreate();
    try {
        for (String statement = IO.readln(); statement != null; statement = IO.readln()) {
            for (Row row : spark.sql(statement).collectAsList()) {
                IO.println("row " + row.mkString("|"));
            }
            IO.println("done");
        }
    }
    finally {
        spark.stop();
    }
}
