//! Reads the choices that were made in recorded games, and counts how often the engine agrees with them.

use std::error::Error;
use std::fmt;
use std::path::{Path, PathBuf};

use paipu::advice::tuning::{Decision, Valued};
use paipu::mjai::Line;
use paipu::model::{Action, Event, McrRules, Rules, Seat};
use paipu::rules::Position;

pub struct Choice {
    pub decision: Decision,
    /// The place of the move that was made.
    pub made: usize,
    /// Whether a tile was on offer. The pass is then the first move.
    pub is_offer: bool,
    /// The numbers of its folder and of its hand.
    pub folder: usize,
    pub hand: usize,
}

pub fn read(folders: &[&str]) -> Result<Vec<Choice>, Box<dyn Error>> {
    let mut choices = Vec::new();
    for (number, folder) in folders.iter().enumerate() {
        let entries = std::fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))?;
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.sort();
        for path in paths {
            read_game(&path, number, &mut choices).map_err(|error| format!("{}: {error}", path.display()))?;
        }
        if choices.last().is_none_or(|choice| choice.folder != number) {
            return Err(format!("{folder}: no *.jsonl file with moves").into());
        }
    }
    Ok(choices)
}

fn read_game(path: &Path, folder: usize, choices: &mut Vec<Choice>) -> Result<(), Box<dyn Error>> {
    let (mut position, mut hand) = (None, 0);
    for line in std::fs::read_to_string(path)?.lines() {
        match (Line::parse(line.as_bytes())?, &mut position) {
            (Line::StartHand(start), _) => {
                position = Some(Position::new(&start, Rules::Mcr(McrRules::default())));
                hand = choices.last().map_or(0, |choice| choice.hand + 1);
            }
            (Line::Move(event), Some(position)) if event.action != Action::Win => {
                let is_offer = position.phase().offer().is_some();
                let made = Seat::ALL.into_iter().filter_map(|seat| choice(position, seat, event));
                choices.extend(made.map(|(decision, made)| Choice {
                    decision,
                    made,
                    is_offer,
                    folder,
                    hand,
                }));
                position.play(event)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// What `event` shows that the seat chose. A draw shows that all have passed, but a call hides what others wanted.
fn choice(position: &Position, seat: Seat, event: Event) -> Option<(Decision, usize)> {
    let is_draw = matches!(event.action, Action::Draw(_));
    if !is_draw && seat != event.seat {
        return None;
    }
    let decision = Decision::of(position, seat).filter(|decision| decision.actions().count() > 1)?;
    let made = decision.actions().position(|action| match (action, event.action) {
        (None, _) => is_draw,
        (Some(Action::Discard { tile, .. }), Action::Discard { tile: made, .. }) => tile == made,
        (Some(Action::Meld(meld)), Action::Meld(made)) => {
            (meld.kind(), meld.lowest()) == (made.kind(), made.lowest())
        }
        _ => false,
    })?;
    Some((decision, made))
}

/// For each figure, how often the engine agreed, and out of how many.
#[derive(Default)]
pub struct Agreement {
    first_choice: (u32, u32),
    first_three: (u32, u32),
    calls: (u32, u32),
    passes: (u32, u32),
}

impl Agreement {
    pub fn add(&mut self, choice: &Choice, moves: &[Valued]) {
        let count =
            |figure: &mut (u32, u32), agrees: bool| *figure = (figure.0 + u32::from(agrees), figure.1 + 1);
        let is_discard = |valued: &Valued| matches!(valued.action, Some(Action::Discard { .. }));
        if choice.is_offer {
            let calls = moves.iter().any(|valued| valued.worth > moves[0].worth);
            if choice.made == 0 { count(&mut self.passes, !calls) } else { count(&mut self.calls, calls) }
        } else if is_discard(&moves[choice.made]) {
            // Between equals the earlier move goes first.
            let (earlier, made) = (&moves[..choice.made], moves[choice.made].worth);
            let better = moves.iter().filter(|valued| valued.worth > made);
            let equal = earlier.iter().filter(|valued| valued.worth == made);
            let rank = better.chain(equal).filter(|valued| is_discard(valued)).count();
            count(&mut self.first_choice, rank == 0);
            count(&mut self.first_three, rank < 3);
        }
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [first, three, calls, passes] = [self.first_choice, self.first_three, self.calls, self.passes]
            .map(|(agreed, all)| 100.0 * f64::from(agreed) / f64::from(all.max(1)));
        write!(
            formatter,
            "first choice {first:.1}%, first three {three:.1}%, calls {calls:.1}%, passes {passes:.1}%"
        )
    }
}
