//! What the last run found in each archive, so that an unchanged one need not be opened. It is only a cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::contents::{Contents, Member};
use crate::batch::error::{IoContext, Result};
use crate::batch::file_system::remove_any;
use crate::batch::out_dir::{OutDir, state_folder};
use crate::batch::pipeline::BUILD;
use crate::batch::store::{seal, unseal};
use crate::sync::lock;
use crate::violation::Code;

const FILE: &str = "archives";

/// By keys that change with the files. `None` is for a file that turned out to be no archive.
type ByKey = BTreeMap<u64, Option<Arc<Contents>>>;

#[derive(Default)]
pub struct KnownContents {
    earlier: ByKey,
    current: Mutex<ByKey>,
    has_changed: AtomicBool,
}

impl KnownContents {
    /// A list that is damaged, or of another build, is as good as none.
    pub fn load(out: &Path) -> Self {
        let path = state_folder(out).join(FILE);
        let bytes = path.is_file().then(|| fs::read(path).ok()).flatten();
        Self { earlier: bytes.and_then(|bytes| unseal(&bytes, BUILD)).unwrap_or_default(), ..Self::default() }
    }

    /// Has the next run list every archive.
    pub fn discard(out: &OutDir) -> Result<()> {
        remove_any(&out.state(FILE)).writing(&out.state(FILE))
    }

    pub(super) fn get_or_list(
        &self,
        key: u64,
        list: impl FnOnce() -> Option<Contents>,
    ) -> Option<Arc<Contents>> {
        let contents = self.earlier.get(&key).cloned().unwrap_or_else(|| {
            self.has_changed.store(true, Relaxed);
            list().map(Arc::new)
        });
        // A failure to read may pass, so the next run tries again.
        let problem =
            contents.as_ref().and_then(|contents| contents.members.first()).and_then(Member::problem);
        if problem.is_none_or(|problem| problem.code != Code::Unreadable) {
            lock(&self.current).insert(key, contents.clone());
        }
        contents
    }

    /// Drops what no archive of this run has asked for.
    pub fn forget_others(&mut self) {
        *self.has_changed.get_mut() |= self.earlier.len() != lock(&self.current).len();
        self.earlier.clear();
    }

    pub fn save(&self, out: &OutDir) -> Result<()> {
        if !self.has_changed.swap(false, Relaxed) {
            return Ok(());
        }
        let path = out.state_file(FILE)?;
        fs::write(&path, seal(&*lock(&self.current), BUILD)).writing(&path)
    }
}
