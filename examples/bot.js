// A whole bot: it plays random moves, game after game. Needs `npm install` in this folder.
const net = require("node:net");
const { decode, encode } = require("@msgpack/msgpack");

// A move is board * 9 + cell. Answer within turn.time_left[turn.side] ms.
function chooseMove(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}

function send(message) {
  const body = encode(message);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  socket.write(Buffer.concat([header, body]));
}

function receive(message) {
  if (message.type === "your_turn") {
    send({ type: "move", game: message.game, ply: message.ply, move: chooseMove(message) });
  } else if (message.type === "game_over") {
    console.log(`game ${message.game}: ${message.result} (${message.reason})`);
    send({ type: "seek" });
  } else if (message.type === "error") {
    console.error(`${message.code}: ${message.message}`);
    if (message.fatal) process.exitCode = 1;
  }
}

const [, host, port] = (process.env.STTT_SERVER ?? "127.0.0.1:3381").match(/^\[?(.*?)]?:(\d+)$/);
const socket = net.connect({ host, port, noDelay: true });
let unread = Buffer.alloc(0);
socket.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]); // a chunk may hold part of a frame, or several
  while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
    const end = 4 + unread.readUInt32BE();
    receive(decode(unread.subarray(4, end)));
    unread = unread.subarray(end);
  }
});
send({ type: "hello", versions: [1], name: process.env.STTT_NAME });
send({ type: "seek" });
