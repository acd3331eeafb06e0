/// Iceberg's REST catalog protocol, through Iceberg's own client.
///
/// [RestConnection] holds the client and its sessions, [RestDirectory] the names, and [RestTable] loads and commits.
/// [VendedSettings] catches the storage credentials that the server sends with a table, and [RestIssuer] renews them.
/// A [RequestSigner] logs in to AWS or Google.
package io.serac.catalog.rest;
