<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>shm-examples</artifactId>
  <name>JShmem examples</name>
  <description>Whole programs that check their own answers.</description>

  <properties>
    <jshmem.unpublished>true</jshmem.unpublished>
    <!-- Each example is one file in the unnamed package, and compiles against the library alone, but for Fft. -->
    <errorprone.options>-Xep:DefaultPackage:OFF</errorprone.options>
    <nullaway.scope>-XepOpt:NullAway:AnnotatedPackages=[A-Z][A-Za-z]*,com.example</nullaway.scope>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-api</artifactId>
    </dependency>
    <dependency>
      <!-- For the starter's benchmark. -->
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- For Fft. -->
      <groupId>com.github.wendykierp</groupId>
      <artifactId>JTransforms</artifactId>
      <version>3.2</version>
    </dependency>
  </dependencies>

  <!-- The starter is a project of its own. Its sources join the build to be formatted and linted. -->
  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>starter/src/main/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>starter/src/**/*.java</include>
            </includes>
            <!-- The formatter cannot read a source file that declares no class. -->
            <excludes>
              <exclude>src/main/java/Join.java</exclude>
              <exclude>src/main/java/WordCount.java</exclude>
            </excludes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
