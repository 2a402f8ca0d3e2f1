//! The progress bar, and Ctrl-C.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use paipu::batch::{Observer, Stage};
use signal_hook::consts::{SIGINT, SIGTERM};

pub struct Progress {
    /// `None` unless standard error is a terminal.
    bar: Option<ProgressBar>,
    is_interrupted: Arc<AtomicBool>,
    /// See [`Observer::table_put_aside`].
    pub earlier_table: OnceLock<PathBuf>,
}

impl Progress {
    pub fn new(quiet: bool) -> std::io::Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        // Once handled, a limit on file size fails the write, which names the path, instead of ending the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let bar = Some(ProgressBar::no_length()).filter(|bar| !quiet && !bar.is_hidden());
        bar.iter().for_each(|bar| bar.enable_steady_tick(Duration::from_millis(100)));
        Ok(Self { bar, is_interrupted, earlier_table: OnceLock::new() })
    }

    /// Calls `last_words` and exits if the run has not ended by itself soon after Ctrl-C. That is safe
    /// for a run that is made to survive a kill.
    pub fn exit_if_slow_to_stop(&self, last_words: fn() -> u8) {
        const PATIENCE: Duration = Duration::from_millis(300);
        let (is_interrupted, bar) = (Arc::clone(&self.is_interrupted), self.bar.clone());
        std::thread::spawn(move || {
            while !is_interrupted.load(Ordering::Relaxed) {
                std::thread::sleep(PATIENCE / 3);
            }
            std::thread::sleep(PATIENCE);
            bar.iter().for_each(ProgressBar::finish_and_clear);
            std::process::exit(last_words().into());
        });
    }

    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Observer for Progress {
    fn start(&self, stage: Stage, total: u64) {
        let Some(bar) = &self.bar else { return };
        let template = match stage {
            Stage::Reading => {
                "Reading   {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {decimal_bytes_per_sec}, {eta} left"
            }
            Stage::Writing => "Writing   {wide_bar} {human_pos}/{human_len} hands, {per_sec:0}, {eta} left",
            Stage::Reviewing => "Reviewing {wide_bar} {human_pos}/{human_len} files, {per_sec:2}, {eta} left",
            Stage::Advising => "Advising  {wide_bar} {human_pos}/{human_len} hands, {per_sec:0}, {eta} left",
            Stage::Listing => "Listing files {spinner}",
            // The report may go to the same terminal.
            _ => return bar.finish_and_clear(),
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.set_length(total);
        bar.reset();
    }

    fn advance(&self, done: u64) {
        self.bar.iter().for_each(|bar| bar.inc(done));
    }

    fn table_put_aside(&self, path: &Path) {
        self.earlier_table.get_or_init(|| path.into());
    }

    fn is_cancelled(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}
