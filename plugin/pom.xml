<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.serac</groupId>
        <artifactId>serac-root</artifactId>
        <version>0.1.0</version>
    </parent>

    <artifactId>serac-plugin</artifactId>
    <description>The Trino connector</description>

    <dependencies>
        <dependency>
            <groupId>io.serac</groupId>
            <artifactId>serac-catalog</artifactId>
        </dependency>
        <dependency>
            <groupId>io.serac</groupId>
            <artifactId>serac-planner</artifactId>
        </dependency>
        <dependency>
            <groupId>io.serac</groupId>
            <artifactId>serac-reader</artifactId>
        </dependency>
        <dependency>
            <groupId>io.serac</groupId>
            <artifactId>serac-writer</artifactId>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-spi</artifactId>
            <scope>provided</scope>
        </dependency>
        <dependency>
            <groupId>io.airlift</groupId>
            <artifactId>slice</artifactId>
            <scope>provided</scope>
        </dependency>
        <dependency>
            <groupId>com.fasterxml.jackson.core</groupId>
            <artifactId>jackson-annotations</artifactId>
            <scope>provided</scope>
        </dependency>
    </dependencies>
</project>
