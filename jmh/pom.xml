<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>shm-bench</artifactId>
  <name>JShmem benchmarks</name>
  <description>shmembench and the JMH benchmarks.</description>

  <properties>
    <jshmem.unpublished>true</jshmem.unpublished>
    <!-- JMH writes classes of its own beside ours. -->
    <errorprone.excluded>-XepExcludedPaths:.*/jmh_generated/.*</errorprone.excluded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shm-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <!-- This and the next are the mailbox's peers. -->
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <version>2.6.0</version>
    </dependency>
    <dependency>
      <groupId>io.aeron</groupId>
      <artifactId>aeron-driver</artifactId>
      <version>1.49.3</version>
    </dependency>
    <dependency>
      <!-- shmembench runs without it, and the archive leaves it out. -->
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- JMH's processor claims no annotation, which javac would warn of. -->
            <arg>-Xlint:-processing</arg>
            <!-- For axpy_vector, and the twin of Jacobi. -->
            <arg>--add-modules=jdk.incubator.vector</arg>
            <arg>-Xlint:-incubating</arg>
          </compilerArgs>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <!-- Lays out the commands as the archive does: target/bin beside target/lib. -->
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
                <delete dir="${project.build.directory}/lib"/>
                <copy todir="${project.build.directory}/lib" flatten="true" preservelastmodified="true">
                  <file file="${project.build.directory}/${project.build.finalName}.jar"/>
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <type type="file"/>
                  </restrict>
                </copy>
                <copy file="${project.basedir}/../shm-launcher/target/lib/pe/library.jar"
                      todir="${project.build.directory}/lib/pe" preservelastmodified="true"/>
                <copy todir="${project.build.directory}/lib/jmh" flatten="true">
                  <difference>
                    <path refid="maven.compile.classpath"/>
                    <path refid="maven.runtime.classpath"/>
                  </difference>
                </copy>
                <copy todir="${project.build.directory}/bin">
                  <fileset dir="${project.basedir}/src/main/bin"/>
                  <fileset dir="${project.basedir}/../shm-launcher/src/main/bin"/>
                </copy>
                <chmod dir="${project.build.directory}/bin" includes="shmem*" perm="755"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <jshmem.bench.examples>${project.basedir}/../examples/src/main/java</jshmem.bench.examples>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
