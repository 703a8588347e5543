package org.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What host files mean. In the tables, a semicolon ends a line. No name is looked up. */
class HostFileTest {
    private static final ThisHost HEAD = new ThisHost("head", _ -> List.of());

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a slots=2;b slots=1                      | {a=2, b=1}
            head slots=0;b slots=2                   | {b=2}
            a max_slots=3;b slots-max=0              | {a=3}
            a cpu=2;b count=3;c np=4;d Slots = 5     | {a=2, b=3, c=4, d=5}
            a slots=2 // two;/* b;c */;d slots=1#one | {a=2, d=1}
            a;b slots=3                              | {a=CPUS, b=3}
            a:4;b;c : 2                              | {a=4, b=1, c=2}
            a;a;b                                    | {a=2, b=1}
            a;b;A;B                                  | {a=2, b=2}
            localhost:1;HEAD:2;127.0.1.1:3           | {head=6}
            a:2 user=me;b username=you slots=1       | {me@a=2, you@b=1}
            n[08-10] slots=2;^n09                    | {n08=2, n10=2}
            """)
    void theFormsOfOpenMpiMpichAndPbs(String text, String slots) throws IOException {
        assertThat(read(text).slots()).hasToString(slots.replace("CPUS", Integer.toString(Hosts.cpus())));
    }

    @Test
    void aFileIsReadAsEditorsSaveIt() throws IOException {
        assertThat(read("\uFEFF# mine\r;\r;\ta\tslots=2 \r;b\u00A0slots=1").slots())
                .hasToString("{a=2, b=1}");

        Path wide = Files.writeString(folder.resolve("wide"), "a slots=2\n", UTF_16);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostFile.read(wide, Map.of(), HEAD))
                .withMessageContaining("save it as UTF-8");
    }

    @Test
    void inTheFileOfPbsALoneNameIsOneSlot() throws IOException {
        Path file = Files.writeString(folder.resolve("nodes"), "a\nb\n");

        assertThat(HostFile.read(file, Map.of("PBS_NODEFILE", file.toString()), HEAD)
                        .slots())
                .hasToString("{a=1, b=1}");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a;b port=2222            | line 2: 'port=2222' | --remote-shell 'ssh -p 2222'
            /* x;y */;a:2 ifhn=a-ib  | line 3: 'ifhn=a-ib' | --network
            a:2 binding=core         | 'binding=core'      | --bind-to
            a 4                      | '4'                 | a slots=4
            a b                      | 'b'                 | one host on each line
            a sockets=2              | 'sockets=2'         | slots=N
            a:2 slots=4              | 'slots=4'           | second time
            a slots=4 max_slots=2    | max_slots=2         | below slots=4
            a slots=-1               | '-1'                | 0 slots or more
            a slots=0;b max_slots=0  | every host          | a slot
            +n0                      | '+n0'               | no host's name
            n[3-1]                   | 'n[3-1]'            | node[01-04,07]
            n[0-999999999][0-999999] | line 1              | at most 1024 hosts
            """)
    void whatCannotBeFollowedIsRefusedWithCauseAndCure(String text, String cause, String cure) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(text)).withMessageContainingAll(cause, cure);
    }

    @Test
    void morePesThanSlotsGoOnlyWhereMaxSlotsAllows() throws IOException {
        Hosts hosts = read("head slots=0;a slots=1 max_slots=2;b slots=1");

        assertThat(hosts.place(6, false)).containsExactly("a", "a", "b", "b", "b", "b");
        assertThat(hosts.place(5, true)).containsExactly("a", "b", "a", "b", "b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("a max_slots=2;b slots=1 max_slots=2").place(5, false))
                .withMessageContaining("max_slots allow 4 PEs in all, not 5");
    }

    /** 192.0.2.1 is reserved for examples, and so is no address of this machine. */
    @ParameterizedTest(name = "{1} on {0}, at {2}")
    @CsvSource(delimiter = '|', textBlock = """
            node           | node.east.test | 127.0.0.1 | true
            node           | node.west.test | 192.0.2.1 | false
            node           | node.west.test |           | false
            node.east.test | node           | 192.0.2.1 | false
            node.east.test | node           |           | true
            node.east.test | node.west.test |           | false
            node           | node2          |           | false
            node           | 192.0.2.1      |           | false
            """)
    void aNameThatSharesOnlyItsFirstPartIsThisHostIfItsAddressIs(
            String own, String given, String address, boolean expected) {
        ThisHost host = new ThisHost(own, _ -> address == null ? List.of() : List.of(InetAddress.ofLiteral(address)));

        assertThat(host.isCalled(given)).isEqualTo(expected);
    }

    private Hosts read(String text) throws IOException {
        return HostFile.read(Files.writeString(folder.resolve("hosts"), text.replace(';', '\n')), Map.of(), HEAD);
    }
}
