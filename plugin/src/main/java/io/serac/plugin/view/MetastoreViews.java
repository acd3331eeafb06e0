package io.serac.plugin.view;

import com.google.inject.Inject;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.ViewTranslator;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.view.ViewMetadata;

import java.util.Optional;

/// Lends [ViewFormat] to the catalogs that store views in Trino's own form.
public record MetastoreViews(ViewFormat format)
        implements ViewTranslator
{
    @Inject
    public MetastoreViews {}

    @Override
    public ViewDefinition toIceberg(ConnectorViewDefinition view)
    {
        return format.toIceberg(view, Optional.empty());
    }

    @Override
    public ConnectorViewDefinition toTrino(SchemaTableName name, ViewMetadata view)
    {
        return format.toTrino(name, view);
    }
}
