/// One branch of a Nessie repository, through version 2 of Nessie's API.
package io.serac.catalog.nessie;
