<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>shm-atomics</artifactId>
  <name>JShmem atomics</name>
  <description>Atomics, waiting, barriers and locks on the job's file. Internal to JShmem.</description>

  <properties>
    <jshmem.exports>--add-exports=java.base/jdk.internal.misc=org.jshmem.atomics</jshmem.exports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-heap</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- RawMemory uses an internal package of the JDK, which javac will not export under its release option. -->
          <release combine.self="override"/>
          <source>25</source>
          <target>25</target>
          <compilerArgs combine.children="append">
            <arg>${jshmem.exports}</arg>
            <arg>-Xlint:-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
