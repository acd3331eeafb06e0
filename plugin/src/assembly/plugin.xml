<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <!-- Trino provides these, but the assembly would find them again through other libraries -->
            <excludes>
                <exclude>io.trino:trino-spi</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.opentelemetry:opentelemetry-api</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
                <exclude>org.locationtech.jts:jts-core</exclude>
            </excludes>
            <!-- Several libraries have a jar of the same name -->
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
        </dependencySet>
    </dependencySets>
</assembly>
