package io.serac.plugin.listing;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class ListingModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(Relations.class).in(SINGLETON);
        binder.bind(TableDescriptions.class).in(SINGLETON);
        configBinder(binder).bindConfig(ListingConfig.class);
    }
}
