//! Stands between mjai-reviewer and Mortal, so that Mortal can review whole Chinese Official hands.
//!
//! Mortal fails at a hand's 71st draw, and the reviewer at a move that Mortal gives no value. So Mortal is
//! not told of the other players' first draws, which it cannot see anyway. That leaves its count of the wall
//! at what Chinese Official has. And a move that riichi forbids is passed over, where the review would end.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use paipu::batch::review::MORTAL_VARIABLE;
use paipu::mjai::Line;
use paipu::model::{Action, Event, Seat};
use paipu::rules::Phase;
use serde_json::Value;

use crate::recorded::{Log, Replay};
use crate::reply::{self, PLAIN_DRAWS};

/// Mortal has room for no more.
const MOST_KANS: usize = 4;
const LONGEST_RIVER: usize = 24;

struct Mortal {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// One hand, as far as Mortal has been told of it.
struct Told {
    seat: Seat,
    replay: Replay,
    /// How many of the other players' draws are still to be kept from Mortal.
    draws_to_hide: usize,
    /// Whether the hand has come to where Mortal cannot follow.
    is_lost: bool,
}

/// Passes the reviewer's events to `program`, and its answers back.
pub fn run(program: &Path, seat: Seat, log: Log) -> io::Result<ExitStatus> {
    let mut command = Command::new(program);
    command.arg(seat.index().to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
    // A script there may start this program again.
    command.env_remove(MORTAL_VARIABLE);
    // In the reviewer's words, by which `paipu review` knows that no other review can work either.
    let failed = |error| io::Error::other(format!("failed to spawn engine {}: {error}", program.display()));
    let mut child = command.spawn().map_err(failed)?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let mut mortal = Mortal { input, output: BufReader::new(output) };

    let (mut log, mut hand, mut out) = (log.by_riichi_rules(), None, io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let answer = match (Line::parse(line.as_bytes()).map_err(io::Error::other)?, &mut hand) {
            (Line::StartHand(shown), _) => {
                hand = Some(Told::new(log.replay(&shown, seat).map_err(io::Error::other)?, seat));
                mortal.ask(&line)?
            }
            (Line::Move(event), Some(hand)) if event.action != Action::Win => {
                hand.answer(event, &line, &mut mortal)?
            }
            (Line::Indicator(_), Some(Told { is_lost: true, .. })) => reply::nothing(),
            _ => mortal.ask(&line)?,
        };
        writeln!(out, "{answer}").and_then(|()| out.flush())?;
    }
    let Mortal { input, mut output } = mortal;
    drop(input);
    io::copy(&mut output, &mut out)?;
    child.wait()
}

impl Mortal {
    fn ask(&mut self, line: &str) -> io::Result<Value> {
        let mut answer = String::new();
        let is_sent = self.input.write_all(format!("{line}\n").as_bytes()).is_ok();
        if !is_sent || self.output.read_line(&mut answer)? == 0 {
            return Err(io::Error::other("Mortal has ended before the game"));
        }
        // The reviewer does not read the answer to every event, so it is the one to judge what is no JSON.
        Ok(serde_json::from_str(&answer).unwrap_or_else(|_| answer.trim_end().into()))
    }
}

impl Told {
    fn new(replay: Replay, seat: Seat) -> Self {
        let draws_to_hide = PLAIN_DRAWS - replay.position.tiles_left();
        Self { seat, replay, draws_to_hide, is_lost: false }
    }

    fn answer(&mut self, event: Event, line: &str, mortal: &mut Mortal) -> io::Result<Value> {
        self.replay.follow(event.seen_by(self.seat)).map_err(io::Error::other)?;
        let position = &self.replay.position;
        // Flowers that are discarded lengthen the wall, and their stand-ins may be fifth copies.
        self.is_lost |= position.draws() > PLAIN_DRAWS
            || position.kans() > MOST_KANS
            || position.river(event.seat).count() > LONGEST_RIVER
            || position.seen_tiles(self.seat).0.iter().any(|&copies| copies > 4);
        if self.is_lost {
            return Ok(reply::nothing());
        }
        if matches!(event.action, Action::Draw(_)) && event.seat != self.seat && self.draws_to_hide > 0 {
            self.draws_to_hide -= 1;
            return Ok(reply::nothing());
        }
        let has_called = matches!(position.phase(), Phase::Called { seat, .. } if seat == self.seat);
        if has_called && position.legal_moves(self.seat).is_empty() {
            // Every discard would be a swap call, and Mortal fails where it has no move.
            let mut event: Value = serde_json::from_str(line)?;
            event["can_act"] = false.into();
            return mortal.ask(&event.to_string());
        }
        let answer = mortal.ask(line)?;
        let lacks_value = |played| {
            answer["meta"]["mask_bits"]
                .as_u64()
                .is_some_and(|mask| mask >> reply::label(Some(played)) & 1 == 0)
        };
        Ok(if self.replay.own_move().is_some_and(lacks_value) { reply::nothing() } else { answer })
    }
}
