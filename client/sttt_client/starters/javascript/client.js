// Talks to the server. Each frame is a 4-byte big-endian length, then one msgpack map.
const net = require("node:net");
const { decode, encode } = require("./msgpack.js");

function play(chooseMove) {
  const { STTT_SERVER, STTT_NAME, STTT_TOKEN, STTT_TOURNAMENT } = process.env;
  const address = STTT_SERVER || "127.0.0.1:3381";
  const [, host, port] = address.match(/^\[?([^/]+?)]?:(\d+)$/) ?? stop("STTT_SERVER is HOST:PORT");
  const socket = net.connect({ host, port, noDelay: true });
  socket.on("error", (error) => stop(`${address}: ${error.message}`));

  function send(message) {
    const body = encode(message);
    const header = Buffer.alloc(4);
    header.writeUInt32BE(body.length);
    socket.write(Buffer.concat([header, body]));
  }

  onMessage(socket, (message) => {
    const { type, game, ply } = message;
    if (type === "your_turn") {
      send({ type: "move", game, ply, move: chooseMove(message) });
    } else if (type === "game_over") {
      console.log(`game ${game}: ${message.result} (${message.reason})`);
      if (!STTT_TOURNAMENT) send({ type: "seek" });
    } else if (type === "tournament_over") {
      console.log(`rank ${message.rank}, with ${message.points} points`);
      socket.end();
    } else if (type === "error") {
      const report = message.fatal || message.re === "enter" ? stop : console.error;
      report(`${message.code}: ${message.message}`);
    }
  });

  send({ type: "hello", versions: [1], name: STTT_NAME || null, token: STTT_TOKEN || null });
  const enter = STTT_TOURNAMENT ? { type: "join", tournament: STTT_TOURNAMENT } : { type: "seek" };
  send({ ...enter, id: "enter" });
}

// A chunk may hold part of a frame, or several.
function onMessage(socket, handle) {
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
      const end = 4 + unread.readUInt32BE();
      handle(decode(unread.subarray(4, end)));
      unread = unread.subarray(end);
    }
  });
}

function stop(why) {
  console.error(why);
  process.exit(1);
}

module.exports = { play };
