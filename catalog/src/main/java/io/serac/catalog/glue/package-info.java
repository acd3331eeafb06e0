/// AWS Glue's data catalog: [GlueMetastore], on the conventions of the `hive` package, with a client from [GlueClients].
package io.serac.catalog.glue;
