//! Sharing data among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: a panic in another thread is reported there, as a row or as the end of the run.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
