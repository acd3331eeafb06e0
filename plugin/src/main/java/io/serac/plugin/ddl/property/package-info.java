/// Table properties. [SqlProperties] declares the names that users type, [StoredProperties] maps them to Iceberg's keys and back,
/// and [PropertyRules] says which keys and values may be stored.
package io.serac.plugin.ddl.property;
