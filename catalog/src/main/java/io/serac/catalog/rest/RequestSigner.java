package io.serac.catalog.rest;

import org.apache.iceberg.rest.HTTPRequest;

import java.util.Map;

/// Proves the catalog's identity to a cloud's REST server.
interface RequestSigner
{
    /// @return the headers to set
    Map<String, String> sign(HTTPRequest request);
}
