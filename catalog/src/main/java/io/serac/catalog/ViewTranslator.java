package io.serac.catalog;

import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.view.ViewMetadata;

/// Translates views for the catalogs that store them in Trino's own form, Hive and Glue. The plugin binds it.
public interface ViewTranslator
{
    ViewDefinition toIceberg(ConnectorViewDefinition view);

    ConnectorViewDefinition toTrino(SchemaTableName name, ViewMetadata view);
}
