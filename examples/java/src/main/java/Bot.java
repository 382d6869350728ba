// A bot that plays random moves. See ../README.md.
//
// mvn package && java -jar target/bot.jar [TOURNAMENT]
import static org.msgpack.value.ValueFactory.*;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;

public class Bot {
    static final Set<String> WORTH_A_RETRY = Set.of("shutting_down", "limit_exceeded", "internal_error");

    final Random random = new Random();
    String tournament;
    Value token = text(System.getenv("STTT_TOKEN"));
    Value game; // the game under way
    long pauseMs = 100;
    Socket socket;

    /** A move is board * 9 + cell. Answer within time_left[side] ms. */
    int chooseMove(Map<String, Value> turn) {
        var legal = turn.get("legal").asArrayValue();
        return legal.get(random.nextInt(legal.size())).asIntegerValue().toInt();
    }

    void handle(Map<String, Value> m) throws IOException {
        switch (m.get("type").toString()) {
            case "welcome" -> {
                token = m.get("token");
                pauseMs = 100;
                if (tournament != null) send("join", Map.of("tournament", text(tournament), "id", newInteger(1)));
                else if (game == null) send("seek", Map.of());
            }
            case "game_state" -> game = m.get("game");
            case "your_turn" ->
                send("move", Map.of("game", m.get("game"), "ply", m.get("ply"), "move", newInteger(chooseMove(m))));
            case "game_over" -> {
                System.out.printf("game %s: %s (%s)%n", m.get("game"), m.get("result"), m.get("reason"));
                if (m.get("game").equals(game) && tournament == null) {
                    game = null;
                    send("seek", Map.of());
                }
            }
            case "tournament_over" -> {
                if (m.get("tournament").toString().equalsIgnoreCase(tournament)) {
                    System.out.println("rank " + m.get("rank"));
                    System.exit(0);
                }
            }
            case "error" -> {
                System.err.println(m.get("code") + ": " + m.get("message"));
                // Only `join` has an id, so an error with `re` is its refusal.
                boolean stuck = m.get("fatal").asBooleanValue().getBoolean() || m.containsKey("re");
                if (stuck && !WORTH_A_RETRY.contains(m.get("code").toString())) System.exit(1);
            }
        }
    }

    void send(String type, Map<String, Value> fields) throws IOException {
        var message = newMapBuilder().put(text("type"), text(type));
        fields.forEach((key, value) -> message.put(text(key), value));
        var packer = MessagePack.newDefaultBufferPacker();
        packer.packValue(message.build());
        byte[] body = packer.toByteArray();
        socket.getOutputStream().write(ByteBuffer.allocate(4 + body.length).putInt(body.length).put(body).array());
    }

    Map<String, Value> receive() throws IOException {
        var input = new DataInputStream(socket.getInputStream());
        byte[] body = new byte[input.readInt()];
        input.readFully(body);
        var message = new HashMap<String, Value>();
        var fields = MessagePack.newDefaultUnpacker(body).unpackValue().asMapValue().map();
        fields.forEach((key, value) -> message.put(key.toString(), value));
        return message;
    }

    void run(URI server) throws InterruptedException {
        while (true) {
            try (var connection = new Socket(server.getHost(), server.getPort())) {
                socket = connection;
                socket.setTcpNoDelay(true);
                Value name = text(System.getenv("STTT_NAME"));
                send("hello", Map.of("versions", newArray(newInteger(1)), "name", name, "token", token));
                while (true) handle(receive());
            } catch (IOException error) {
                System.err.println(error + "; connecting again");
            }
            Thread.sleep(pauseMs);
            pauseMs = Math.min(2 * pauseMs, 5000);
        }
    }

    static Value text(String value) {
        return value == null ? newNil() : newString(value);
    }

    public static void main(String[] args) throws InterruptedException {
        var bot = new Bot();
        bot.tournament = args.length > 0 ? args[0] : null;
        bot.run(URI.create("tcp://" + System.getenv().getOrDefault("STTT_SERVER", "127.0.0.1:3381")));
    }
}
