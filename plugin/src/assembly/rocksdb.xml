<!-- Alluxio's settings name one of RocksDB's enums, but the cache opens no database. This leaves out 54 MB of native code -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>classes</id>
    <formats>
        <format>jar</format>
    </formats>
    <includeBaseDirectory>false</includeBaseDirectory>
    <dependencySets>
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <includes>
                <include>org.rocksdb:rocksdbjni</include>
            </includes>
            <unpack>true</unpack>
            <unpackOptions>
                <excludes>
                    <exclude>librocksdbjni*</exclude>
                </excludes>
            </unpackOptions>
        </dependencySet>
    </dependencySets>
</assembly>
