//! `paipu url`.

use std::io::Write;

use paipu::batch::{self, Found, LinkOptions};
use paipu::{Code, Page, Severity};

use crate::progress::Progress;
use crate::{Failure, Verdict, cli, show, stderr};

/// So many of the hands that there are, if the one that was asked for is not among them.
const HANDS_NAMED: usize = 32;

pub fn print(arguments: &cli::Url, stdout: &mut (impl Write + Send)) -> Verdict {
    let cli::Url { inputs, editor, hand: wanted, selecting } = arguments;
    let mut options = LinkOptions::default();
    (options.page, options.selection) =
        (if *editor { Page::Editor } else { Page::Viewer }, selecting.selection());
    let (mut is_sound, mut has_printed, mut others) = (true, false, Vec::new());
    let mut each = |found: Found| match found {
        Found::Link(row, link) if wanted.is_none_or(|wanted| wanted == row.hand) => {
            has_printed = true;
            writeln!(stdout, "{link}")
        }
        Found::Link(row, _) => {
            if others.len() < HANDS_NAMED && !others.contains(&row.hand) {
                others.push(row.hand);
            }
            Ok(())
        }
        Found::Row(row) if wanted.zip(row.violation.hand).is_none_or(|(wanted, about)| wanted == about) => {
            let code = row.violation.code;
            is_sound &= code.severity() != Severity::Error;
            // Other warnings are for `check` to give.
            let is_shown =
                code.severity() != Severity::Warning || matches!(code, Code::UrlTooLong | Code::GameCutOff);
            if is_shown { show::violation(stderr(), &row.file, &row.violation, true) } else { Ok(()) }
        }
        Found::Row(_) => Ok(()),
    };
    batch::links(inputs, &options, &mut each, &Progress::new(true)?)?;

    let others: Vec<_> = others.iter().map(ToString::to_string).collect();
    match wanted {
        _ if has_printed || !is_sound => Ok(is_sound),
        Some(hand) if !others.is_empty() => {
            Err(Failure::Usage(format!("the input has no hand {hand}, but {}", others.join(", "))))
        }
        _ => Err(Failure::Usage("the input has no hand to link to".into())),
    }
}
