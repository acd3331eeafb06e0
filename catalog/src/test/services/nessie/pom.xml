<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.serac</groupId>
    <artifactId>serac-test-nessie</artifactId>
    <version>1</version>
    <packaging>pom</packaging>
    <description>Nessie's own services and REST layer, in memory, for NessieServer.java</description>

    <dependencies>
        <dependency>
            <groupId>org.projectnessie.nessie</groupId>
            <artifactId>nessie-jaxrs-testextension</artifactId>
            <version>0.107.5</version>
        </dependency>
        <dependency>
            <groupId>org.projectnessie.nessie</groupId>
            <artifactId>nessie-versioned-storage-inmemory-tests</artifactId>
            <version>0.107.5</version>
        </dependency>
        <dependency>
            <groupId>org.junit.platform</groupId>
            <artifactId>junit-platform-launcher</artifactId>
            <version>6.0.3</version>
        </dependency>
        <dependency>
            <groupId>org.junit.jupiter</groupId>
            <artifactId>junit-jupiter</artifactId>
            <version>6.0.3</version>
        </dependency>
        <!-- Maven would pick an older one than its CDI extension needs -->
        <dependency>
            <groupId>org.hibernate.validator</groupId>
            <artifactId>hibernate-validator</artifactId>
            <version>9.1.0.Final</version>
        </dependency>
    </dependencies>
</project>
