package io.serac.catalog.rest;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.validation.FileExists;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotEmpty;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

public class GoogleConfig
{
    private String projectId = "";
    private Optional<String> keyFile = Optional.empty();

    @NotEmpty
    public String getProjectId()
    {
        return projectId;
    }

    @Config("iceberg.rest-catalog.google-project-id")
    @ConfigDescription("The project that is billed for requests")
    public GoogleConfig setProjectId(String projectId)
    {
        this.projectId = projectId;
        return this;
    }

    public Optional<@FileExists String> getKeyFile()
    {
        return keyFile;
    }

    @Config("gcs.json-key-file-path")
    public GoogleConfig setKeyFile(@Nullable String keyFile)
    {
        this.keyFile = Optional.ofNullable(keyFile);
        return this;
    }

    @AssertTrue(message = "iceberg.rest-catalog.security=GOOGLE needs gcs.json-key-file-path; application default credentials are not supported")
    public boolean isKeyGiven()
    {
        return keyFile.isPresent();
    }
}
