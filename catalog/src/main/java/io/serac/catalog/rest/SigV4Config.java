package io.serac.catalog.rest;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.NotEmpty;

public class SigV4Config
{
    private String signingName = "execute-api";

    @NotEmpty
    public String getSigningName()
    {
        return signingName;
    }

    @Config("iceberg.rest-catalog.signing-name")
    @ConfigDescription("The AWS service that requests are signed for, such as glue or s3tables")
    public SigV4Config setSigningName(String signingName)
    {
        this.signingName = signingName;
        return this;
    }
}
