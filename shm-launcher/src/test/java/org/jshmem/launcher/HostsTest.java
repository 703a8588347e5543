package org.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.launcher.hosts.HostOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a command line puts the PEs. Nothing is started. */
class HostsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            -H h1:2,h2:1 App                                | h1 h1 h2
            -H h1,h2 -H h1 App                              | h1 h1 h2
            -H h1:2,h2:2 -n 3 App                           | h1 h1 h2
            -H h1:2,h2:2 -n 2 App                           | h1 h1
            -H h1:2,h2:1 -n 6 App                           | h1 h1 h1 h1 h2 h2
            -H h1:9,h2:9 -N 2 App                           | h1 h1 h2 h2
            -H h1:3,h2:1 --map-by node App                  | h1 h2 h1 h1
            -H me@h1,localhost App                          | me@h1 here
            -H localhost:2,h2:2 -n 2 App                    | ''
            --mpmd -H h1:2,h2:2 -n 1 App : -n 3 Other       | h1 h1 h2 h2
            --mpmd -n 1 App : -H h2,h1 Other : -H h2 Third  | here h2 h1 h2
            """)
    void pesFillEachHostInTurn(String line, String expected) {
        Arguments arguments = new Arguments(line.split(" ", -1));
        JobBuilder job = arguments.builder();
        arguments.configure(job);

        HostOptions hosts = job.snapshot().hosts();

        String placed = hosts == null
                ? ""
                : String.join(
                        " ",
                        hosts.map().hostOfPe().stream()
                                .map(hosts.map().names()::get)
                                .map(name -> name.equals(hosts.thisHost()) ? "here" : name)
                                .toList());
        assertThat(placed).isEqualTo(expected);
    }
}
