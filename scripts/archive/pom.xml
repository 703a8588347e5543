<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>1.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>shm-archive</artifactId>
  <packaging>pom</packaging>
  <name>JShmem archive</name>
  <description>Packs the commands, the libraries and the examples into one file.</description>

  <properties>
    <jshmem.unpublished>true</jshmem.unpublished>
    <jshmem.root>${project.basedir}/../..</jshmem.root>
    <archive.jars>*.jar</archive.jars>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-bench</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Built first for the archive's Maven repository; its scope keeps it out of lib. -->
      <groupId>org.jshmem</groupId>
      <artifactId>shm-junit</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>contents.xml</descriptor>
              </descriptors>
              <outputDirectory>${jshmem.root}/target</outputDirectory>
              <finalName>jshmem-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <!-- Fixed, so that the archive does not depend on who builds it. -->
              <overrideUid>0</overrideUid>
              <overrideGid>0</overrideGid>
              <overrideUserName>root</overrideUserName>
              <overrideGroupName>root</overrideGroupName>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- A quick build makes no sources or Javadoc jars, so any that it finds are stale. -->
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <archive.jars>.jar</archive.jars>
      </properties>
    </profile>
  </profiles>
</project>
