<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>shm-launcher</artifactId>
  <name>JShmem launcher</name>
  <description>shmemrun, and the same as a Java API.</description>

  <properties>
    <jshmem.internal>false</jshmem.internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-atomics</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-heap</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-ucx</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
    </dependency>
    <dependency>
      <!-- The user's benchmarks bring it. -->
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <!-- Packaging also lays out the command, as target/bin beside target/lib. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>org.jshmem.launcher</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>command</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- New files, because a running job has the old ones open. -->
                <delete dir="${project.build.directory}/lib"/>
                <copy todir="${project.build.directory}/lib" flatten="true" preservelastmodified="true">
                  <file file="${project.build.directory}/${project.build.finalName}.jar"/>
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <type type="file"/>
                  </restrict>
                </copy>
                <!-- See LibraryJar. Its time is fixed, since the start-up caches are made anew when it changes. -->
                <zip destfile="${project.build.directory}/lib/pe/library.jar" compress="false" filesonly="true"
                     modificationtime="2000-01-01T00:00:00">
                  <zipfileset src="${org.jshmem:shm-api:jar}" includes="META-INF/jshmem/library org/jshmem/**"/>
                  <zipfileset src="${org.jshmem:shm-atomics:jar}" includes="org/jshmem/**"/>
                  <zipfileset src="${org.jshmem:shm-heap:jar}" includes="org/jshmem/**"/>
                  <zipfileset src="${project.build.directory}/${project.build.finalName}.jar" includes="org/jshmem/**"/>
                </zip>
                <touch file="${project.build.directory}/lib/pe/library.jar" millis="946684800000"/>
                <copy todir="${project.build.directory}/bin">
                  <fileset dir="${project.basedir}/src/main/bin"/>
                </copy>
                <chmod file="${project.build.directory}/bin/shmemrun" perm="755"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
