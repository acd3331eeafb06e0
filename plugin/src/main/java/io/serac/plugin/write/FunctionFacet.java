package io.serac.plugin.write;

import io.serac.plugin.connector.Facet;
import io.serac.plugin.write.partition.BucketSqlFunction;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencyDeclaration;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.SchemaFunctionName;

import java.util.Collection;
import java.util.List;

/// Declares the connector's one scalar function.
public interface FunctionFacet
        extends Facet
{
    @Override
    default Collection<FunctionMetadata> listFunctions(ConnectorSession session, String schema)
    {
        return schema.equals(BucketSqlFunction.SCHEMA) ? List.of(BucketSqlFunction.METADATA) : List.of();
    }

    @Override
    default Collection<FunctionMetadata> getFunctions(ConnectorSession session, SchemaFunctionName name)
    {
        return listFunctions(session, name.schemaName()).stream().filter(function -> function.getCanonicalName().equals(name.functionName())).toList();
    }

    @Override
    default FunctionMetadata getFunctionMetadata(ConnectorSession session, FunctionId id)
    {
        return BucketSqlFunction.METADATA;
    }

    @Override
    default FunctionDependencyDeclaration getFunctionDependencies(ConnectorSession session, FunctionId id, BoundSignature signature)
    {
        return FunctionDependencyDeclaration.NO_DEPENDENCIES;
    }
}
