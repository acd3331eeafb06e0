<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.serac</groupId>
    <artifactId>serac-test-trino-hdfs</artifactId>
    <version>1</version>
    <packaging>pom</packaging>
    <description>The jars that Trino's distribution has in a plugin's hdfs folder</description>

    <dependencies>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-hdfs</artifactId>
            <version>483</version>
        </dependency>
    </dependencies>
</project>
