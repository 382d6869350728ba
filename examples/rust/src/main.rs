//! A bot that plays the first legal move. See ../README.md.
//!
//!     cargo run --release [TOURNAMENT]

use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::{env, error::Error, net::TcpStream, process::exit, thread::sleep, time::Duration};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORTH_A_RETRY: [&str; 3] = ["shutting_down", "limit_exceeded", "internal_error"];
const FIRST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    Hello { versions: [u8; 1], name: Option<String>, token: Option<String> },
    Seek,
    Join { tournament: String, id: u32 },
    Move { game: String, ply: u8, r#move: u8 },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Welcome { token: String },
    GameState { game: String },
    YourTurn { game: String, ply: u8, legal: Vec<u8> },
    GameOver { game: String, result: String, reason: String },
    TournamentOver { tournament: String, rank: u32 },
    Error { code: String, message: String, fatal: bool, re: Option<u32> },
    #[serde(other)]
    Other,
}

/// A move is board * 9 + cell. `your_turn` also has `moves`, `side` and `time_left`.
fn choose_move(legal: &[u8]) -> u8 {
    legal[0]
}

struct Bot {
    tournament: Option<String>,
    token: Option<String>,
    game: Option<String>, // the game under way
    pause: Duration,
}

impl Bot {
    /// Gives the request to send in answer, if there is one.
    fn handle(&mut self, message: Message) -> Option<Request> {
        match message {
            Message::Welcome { token } => {
                (self.token, self.pause) = (Some(token), FIRST_PAUSE);
                return match self.tournament.clone() {
                    Some(tournament) => Some(Request::Join { tournament, id: 1 }),
                    None => self.game.is_none().then_some(Request::Seek),
                };
            }
            Message::GameState { game } => self.game = Some(game),
            Message::YourTurn { game, ply, legal } => {
                return Some(Request::Move { game, ply, r#move: choose_move(&legal) });
            }
            Message::GameOver { game, result, reason } => {
                println!("game {game}: {result} ({reason})");
                if self.game == Some(game) && self.tournament.is_none() {
                    self.game = None;
                    return Some(Request::Seek);
                }
            }
            Message::TournamentOver { tournament, rank } => {
                if tournament.eq_ignore_ascii_case(self.tournament.as_ref()?) {
                    println!("rank {rank}");
                    exit(0);
                }
            }
            Message::Error { code, message, fatal, re } => {
                eprintln!("{code}: {message}");
                // Only `join` has an id, so an error with `re` is its refusal.
                if (fatal || re.is_some()) && !WORTH_A_RETRY.contains(&code.as_str()) {
                    exit(1);
                }
            }
            Message::Other => {}
        }
        None
    }

    /// Returns when the connection is lost.
    fn play(&mut self, address: &str) -> Result<()> {
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        let (name, token) = (env::var("STTT_NAME").ok(), self.token.clone());
        send(&mut stream, &Request::Hello { versions: [1], name, token })?;
        loop {
            if let Some(request) = self.handle(receive(&mut stream)?) {
                send(&mut stream, &request)?;
            }
        }
    }
}

fn send(stream: &mut TcpStream, request: &Request) -> Result<()> {
    let body = rmp_serde::to_vec_named(request)?; // `to_vec` would write an array, not a map
    Ok(stream.write_all(&[&(body.len() as u32).to_be_bytes(), &body[..]].concat())?)
}

fn receive(stream: &mut TcpStream) -> Result<Message> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut body)?;
    Ok(rmp_serde::from_slice(&body)?)
}

fn main() {
    let address = env::var("STTT_SERVER").unwrap_or("127.0.0.1:3381".into());
    let (tournament, token) = (env::args().nth(1), env::var("STTT_TOKEN").ok());
    let mut bot = Bot { tournament, token, game: None, pause: FIRST_PAUSE };
    while let Err(error) = bot.play(&address) {
        eprintln!("{error}; connecting again");
        sleep(bot.pause);
        bot.pause = (2 * bot.pause).min(Duration::from_secs(5));
    }
}
