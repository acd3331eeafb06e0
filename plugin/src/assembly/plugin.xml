<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <files>
        <file>
            <source>${project.build.directory}/rocksdbjni-classes.jar</source>
        </file>
    </files>
    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <excludes>
                <!-- Trino provides these, but the assembly would find them again through other libraries -->
                <exclude>io.trino:trino-spi</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.opentelemetry:opentelemetry-api</exclude>
                <exclude>io.opentelemetry:opentelemetry-api-incubator</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
                <exclude>org.locationtech.jts:jts-core</exclude>

                <!-- Trino reaches GCS over HTTP and runs Alluxio as a local cache, so nothing opens a gRPC channel or exports its metrics -->
                <exclude>io.grpc:grpc-alts</exclude>
                <exclude>io.grpc:grpc-googleapis</exclude>
                <exclude>io.grpc:grpc-grpclb</exclude>
                <exclude>io.grpc:grpc-inprocess</exclude>
                <exclude>io.grpc:grpc-netty</exclude>
                <exclude>io.grpc:grpc-netty-shaded</exclude>
                <exclude>io.grpc:grpc-opentelemetry</exclude>
                <exclude>io.grpc:grpc-rls</exclude>
                <exclude>io.grpc:grpc-services</exclude>
                <exclude>io.grpc:grpc-xds</exclude>
                <exclude>com.google.api.grpc:grpc-google-cloud-storage-v2</exclude>
                <exclude>com.google.api.grpc:proto-google-cloud-monitoring-v3</exclude>
                <exclude>com.google.cloud:google-cloud-monitoring</exclude>
                <exclude>com.google.cloud.opentelemetry:*</exclude>
                <exclude>com.google.re2j:re2j</exclude>
                <exclude>io.opentelemetry.contrib:opentelemetry-gcp-resources</exclude>
                <exclude>org.conscrypt:*</exclude>

                <!-- Azure's client speaks only HTTP over TCP, and Trino does not run on Windows -->
                <exclude>io.netty:netty-all</exclude>
                <exclude>io.netty:netty-codec-haproxy</exclude>
                <exclude>io.netty:netty-codec-marshalling</exclude>
                <exclude>io.netty:netty-codec-memcache</exclude>
                <exclude>io.netty:netty-codec-mqtt</exclude>
                <exclude>io.netty:netty-codec-native-quic</exclude>
                <exclude>io.netty:netty-codec-protobuf</exclude>
                <exclude>io.netty:netty-codec-redis</exclude>
                <exclude>io.netty:netty-codec-smtp</exclude>
                <exclude>io.netty:netty-codec-stomp</exclude>
                <exclude>io.netty:netty-codec-xml</exclude>
                <exclude>io.netty:netty-handler-ssl-ocsp</exclude>
                <exclude>io.netty:netty-transport-rxtx</exclude>
                <exclude>io.netty:netty-transport-sctp</exclude>
                <exclude>io.netty:netty-transport-udt</exclude>
                <exclude>io.netty:*:jar:windows-x86_64:*</exclude>

                <!-- They repeat classes of the bridges that lead into Trino's log -->
                <exclude>commons-logging:commons-logging</exclude>
                <exclude>org.apache.logging.log4j:log4j-slf4j-impl</exclude>

                <!-- For compilers, or for parts of libraries that nothing here calls -->
                <exclude>com.google.android:annotations</exclude>
                <exclude>com.google.auto.value:auto-value-annotations</exclude>
                <exclude>com.google.errorprone:error_prone_annotations</exclude>
                <exclude>com.google.j2objc:j2objc-annotations</exclude>
                <exclude>io.dropwizard.metrics:metrics-graphite</exclude>
                <exclude>io.trino:trino-matching</exclude>
                <exclude>org.codehaus.mojo:animal-sniffer-annotations</exclude>
                <exclude>org.gaul:modernizer-maven-annotations</exclude>
                <exclude>org.jctools:jctools-core</exclude>

                <!-- See rocksdb.xml -->
                <exclude>org.rocksdb:rocksdbjni</exclude>
            </excludes>
            <!-- Several libraries have a jar of the same name -->
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.version}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
        </dependencySet>
    </dependencySets>
</assembly>
