package io.serac.catalog.backend;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;

/// A metadata file that has been written, with its content, from which some catalogs copy a summary.
public sealed interface StoredMetadata
{
    String file();

    ObjectKind kind();

    record OfTable(String file, TableMetadata metadata)
            implements StoredMetadata
    {
        @Override
        public ObjectKind kind()
        {
            return ObjectKind.TABLE;
        }
    }

    record OfView(String file, ViewMetadata metadata)
            implements StoredMetadata
    {
        @Override
        public ObjectKind kind()
        {
            return ObjectKind.VIEW;
        }
    }
}
