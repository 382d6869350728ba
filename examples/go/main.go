// A bot that plays random moves. See ../README.md.
//
//	go mod tidy && go build && ./bot [TOURNAMENT]
package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/rand"
	"net"
	"os"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

var worthARetry = map[string]bool{"shutting_down": true, "limit_exceeded": true, "internal_error": true}

type request map[string]any

// message has the fields that this bot reads, of all the types that it knows.
type message struct {
	Type       string         `msgpack:"type"`
	Re         int            `msgpack:"re"`
	Token      string         `msgpack:"token"`
	Game       string         `msgpack:"game"`
	Side       string         `msgpack:"side"`
	Ply        int            `msgpack:"ply"`
	Legal      []int          `msgpack:"legal"`
	TimeLeft   map[string]int `msgpack:"time_left"`
	Result     string         `msgpack:"result"`
	Reason     string         `msgpack:"reason"`
	Tournament string         `msgpack:"tournament"`
	Rank       int            `msgpack:"rank"`
	Code       string         `msgpack:"code"`
	Message    string         `msgpack:"message"`
	Fatal      bool           `msgpack:"fatal"`
}

// A move is board * 9 + cell. Answer within turn.TimeLeft[turn.Side] ms.
func chooseMove(turn message) int {
	return turn.Legal[rand.Intn(len(turn.Legal))]
}

type bot struct {
	conn       net.Conn
	tournament string
	token      string
	game       string // the game under way
	pause      time.Duration
}

func (b *bot) handle(m message) error {
	switch m.Type {
	case "welcome":
		b.token, b.pause = m.Token, 100*time.Millisecond
		if b.tournament != "" {
			return b.send(request{"type": "join", "tournament": b.tournament, "id": 1})
		} else if b.game == "" {
			return b.send(request{"type": "seek"})
		}
	case "game_state":
		b.game = m.Game
	case "your_turn":
		return b.send(request{"type": "move", "game": m.Game, "ply": m.Ply, "move": chooseMove(m)})
	case "game_over":
		fmt.Printf("game %s: %s (%s)\n", m.Game, m.Result, m.Reason)
		if m.Game == b.game && b.tournament == "" {
			b.game = ""
			return b.send(request{"type": "seek"})
		}
	case "tournament_over":
		if strings.EqualFold(m.Tournament, b.tournament) {
			fmt.Println("rank", m.Rank)
			os.Exit(0)
		}
	case "error":
		fmt.Fprintf(os.Stderr, "%s: %s\n", m.Code, m.Message)
		// Only `join` has an id, so an error with `re` is its refusal.
		if (m.Fatal || m.Re != 0) && !worthARetry[m.Code] {
			os.Exit(1)
		}
	}
	return nil
}

func (b *bot) send(r request) error {
	body, err := msgpack.Marshal(r)
	if err == nil {
		_, err = b.conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	return err
}

func (b *bot) receive() (m message, err error) {
	var length uint32
	if err = binary.Read(b.conn, binary.BigEndian, &length); err != nil {
		return m, err
	}
	body := make([]byte, length)
	if _, err = io.ReadFull(b.conn, body); err == nil {
		err = msgpack.Unmarshal(body, &m)
	}
	return m, err
}

// play returns when the connection is lost. Go sets TCP_NODELAY by itself.
func (b *bot) play(address string) (err error) {
	if b.conn, err = net.Dial("tcp", address); err != nil {
		return err
	}
	defer b.conn.Close()
	hello := request{"type": "hello", "versions": []int{1}}
	if name := os.Getenv("STTT_NAME"); name != "" {
		hello["name"] = name
	}
	if b.token != "" {
		hello["token"] = b.token
	}
	for err = b.send(hello); err == nil; {
		var m message
		if m, err = b.receive(); err == nil {
			err = b.handle(m)
		}
	}
	return err
}

func main() {
	address := os.Getenv("STTT_SERVER")
	if address == "" {
		address = "127.0.0.1:3381"
	}
	b := bot{token: os.Getenv("STTT_TOKEN"), pause: 100 * time.Millisecond}
	if len(os.Args) > 1 {
		b.tournament = os.Args[1]
	}
	for {
		fmt.Fprintf(os.Stderr, "%v; connecting again\n", b.play(address))
		time.Sleep(b.pause)
		if b.pause < 3*time.Second {
			b.pause *= 2
		}
	}
}
