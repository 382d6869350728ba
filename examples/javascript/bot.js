// A bot that plays random moves. See ../README.md.
//
// npm install && node bot.js [TOURNAMENT]
import net from "node:net";
import { decode, encode } from "@msgpack/msgpack";

/** @import { FromClient, FromServer, YourTurn } from "./messages.js" */

const WORTH_A_RETRY = ["shutting_down", "limit_exceeded", "internal_error"];

const server = new URL(`tcp://${process.env.STTT_SERVER ?? "127.0.0.1:3381"}`);
const tournament = process.argv.at(2);
let token = process.env.STTT_TOKEN;
let game = ""; // the game under way
let pauseMs = 100;
/** @type {net.Socket} */
let socket;

/**
 * A move is board * 9 + cell. Answer within turn.time_left[turn.side] ms.
 * @param {YourTurn} turn
 */
function chooseMove(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}

/** @param {FromServer} message */
function handle(message) {
  switch (message.type) {
    case "welcome":
      token = message.token;
      pauseMs = 100;
      if (tournament) send({ type: "join", tournament, id: 1 });
      else if (!game) send({ type: "seek" });
      break;
    case "game_state":
      game = message.game;
      break;
    case "your_turn":
      send({ type: "move", game: message.game, ply: message.ply, move: chooseMove(message) });
      break;
    case "game_over":
      console.log(`game ${message.game}: ${message.result} (${message.reason})`);
      if (message.game === game && !tournament) {
        game = "";
        send({ type: "seek" });
      }
      break;
    case "tournament_over":
      if (message.tournament.toLowerCase() === tournament?.toLowerCase()) {
        console.log(`rank ${message.rank}`);
        process.exit(0);
      }
      break;
    case "error":
      console.error(`${message.code}: ${message.message}`);
      // Only `join` has an id, so an error with `re` is its refusal.
      if ((message.fatal || message.re) && !WORTH_A_RETRY.includes(message.code)) process.exit(1);
  }
}

/** @param {FromClient} message */
function send(message) {
  const body = encode(message);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  socket.write(Buffer.concat([header, body]));
}

function connect() {
  const host = server.hostname.replace(/[[\]]/g, "");
  socket = net.connect({ host, port: Number(server.port), noDelay: true });
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]); // a chunk may hold part of a frame, or several
    while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
      const end = 4 + unread.readUInt32BE();
      handle(/** @type {FromServer} */ (decode(unread.subarray(4, end))));
      unread = unread.subarray(end);
    }
  });
  socket.on("error", (error) => console.error(`${error.message}; connecting again`));
  socket.on("close", () => {
    setTimeout(connect, pauseMs);
    pauseMs = Math.min(2 * pauseMs, 5000);
  });
  send({ type: "hello", versions: [1], name: process.env.STTT_NAME, token });
}

connect();
