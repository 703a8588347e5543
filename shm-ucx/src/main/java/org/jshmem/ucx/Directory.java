package org.jshmem.ucx;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.heap.job.JobFile;

/**
 * What a PE needs to reach the agents. It comes in a nameless file, so that the token is on no command line.
 *
 * @param token a random number that every message of the job carries
 * @param device this host's
 * @param variables as for {@link #variablesIn}
 * @param agents each host's address
 */
public record Directory(long token, String device, Map<String, String> variables, List<byte[]> agents) {
    static final String PATH_PROPERTY = "jshmem.internal.directory";

    /** Picks those that say where UCX is, and how it works. */
    public static Map<String, String> variablesIn(Map<String, String> environment) {
        Map<String, String> picked = new HashMap<>(environment);
        picked.keySet().removeIf(name -> !name.startsWith("UCX_") && !name.equals(Ucp.FOLDER_VARIABLE));
        return picked;
    }

    /** The options that make a PE use the directory in that file. Its class path needs this module's jar too. */
    public static List<String> jvmOptions(String path) {
        return List.of(
                "-D" + JobFile.TRANSPORT_PROPERTY + "=" + UcxTransport.class.getName(),
                "-D" + PATH_PROPERTY + "=" + path);
    }

    public void writeTo(OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        out.writeLong(token);
        out.writeUTF(device);
        out.writeInt(variables.size());
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            out.writeUTF(variable.getKey());
            out.writeUTF(variable.getValue());
        }
        out.writeInt(agents.size());
        for (byte[] address : agents) {
            out.writeInt(address.length);
            out.write(address);
        }
    }

    static Directory readFrom(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        long token = in.readLong();
        String device = in.readUTF();
        Map<String, String> variables = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            variables.put(in.readUTF(), in.readUTF());
        }
        List<byte[]> agents = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            agents.add(in.readNBytes(in.readInt()));
        }
        return new Directory(token, device, variables, agents);
    }
}
