//! Work that would hold up the event loop.

use std::{any::Any, io};

type Answer = Box<dyn Any + Send>;

/// Starts `work` on another thread at once. It fails if `work` panics.
pub fn spawn_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = io::Result<T>> + Send {
    // Given each caller's own types, tokio would be compiled again for each, at 5 KB a time.
    let work: Box<dyn FnOnce() -> Answer + Send> = Box::new(|| Box::new(work()));
    let running = tokio::task::spawn_blocking(work);
    async {
        Ok(*running.await.map_err(io::Error::other)?.downcast().map_err(|_| io::ErrorKind::InvalidData)?)
    }
}
