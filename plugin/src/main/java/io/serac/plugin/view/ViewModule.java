package io.serac.plugin.view;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.catalog.ViewTranslator;

import static com.google.inject.Scopes.SINGLETON;

public class ViewModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(ViewFormat.class).in(SINGLETON);
        binder.bind(ViewTranslator.class).to(MetastoreViews.class).in(SINGLETON);
        binder.bind(Views.class).in(SINGLETON);
    }
}
