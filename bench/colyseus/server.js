// The game on Colyseus. It judges moves and tells players what ours does, but for the time:
// it keeps no clocks and stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { Position, SIDES } from "./rules.js";

let gamesStarted = 0;

class GameRoom extends Room {
  maxClients = 2;
  position = null;
  wantRematch = new Set();

  onCreate() {
    // Messages and not synchronised state, which would hold each move for the next patch.
    // With no patch rate at all, each room would tick its clock 60 times a second.
    this.patchRate = 3_600_000;
    this.onMessage("move", (client, message) => this.move(client, message));
    this.onMessage("resign", (client) => this.resign(client));
    this.onMessage("rematch", (client) => {
      if (!this.position && this.wantRematch.add(client).size === 2) this.start();
    });
  }

  onJoin() {
    if (this.clients.length < 2) return;
    this.lock();
    this.start();
  }

  onLeave(client) {
    this.resign(client);
  }

  start() {
    this.game = String(++gamesStarted);
    this.position = new Position();
    this.players = [...this.clients];
    this.wantRematch.clear();
    const [x, o] = this.players.map((player) => player.sessionId);
    this.players.forEach((player, seat) => {
      const side = SIDES[seat];
      player.send("game_state", { game: this.game, x, o, side, rules: "standard", ply: 0, moves: [] });
    });
    this.handOver();
  }

  move(client, { ply, move }) {
    const { game, position } = this;
    const inTurn = position && client === this.players[position.mover];
    if (!inTurn || ply !== position.moves.length || !position.legal.includes(move)) {
      client.send("error", { game, code: "illegal_move" });
      return;
    }
    position.play(move);
    this.broadcast("moved", { game, ply: ply + 1, move });
    if (position.outcome) this.finish(position.outcome);
    else this.handOver();
  }

  handOver() {
    const { mover, moves, legal } = this.position;
    const turn = { game: this.game, rules: "standard", side: SIDES[mover], ply: moves.length, moves, legal };
    this.players[mover].send("your_turn", turn);
  }

  resign(client) {
    if (!this.position) return;
    this.finish({ result: SIDES[1 - this.players.indexOf(client)], reason: "resign" });
  }

  finish(outcome) {
    this.position = null;
    this.broadcast("game_over", { game: this.game, ...outcome });
  }
}

// Its heartbeat pings every client at once, which would hold up moves.
const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("game", GameRoom);
await server.listen(0, "127.0.0.1", 4096);
console.log(`listening on 127.0.0.1:${transport.server.address().port}`);
process.stdin.on("end", () => process.exit()).resume();
