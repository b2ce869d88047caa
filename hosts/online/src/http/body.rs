//! Receives the body of a reply into memory or a file, within its limits.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use moai_online::http::{DEFAULT_MAX_BYTES, Request, is_whole_file};
use moai_online::{Responder, describe_size};
use reqwest::Response;
use tempfile::NamedTempFile;
use tokio::sync::Semaphore;

use crate::{blocking, root_cause};

/// The most that all unfinished bodies may hold in memory together.
pub(super) const MAX_HELD_BYTES: usize = 384 << 20;
/// A download is written in pieces of this size.
const WRITE_BYTES: usize = 1 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Returns the body, or nothing if it has gone to the request's file.
pub(super) async fn receive(
    mut response: Response,
    request: &Request,
    memory: &Semaphore,
    responder: &Responder,
) -> Result<Vec<u8>, String> {
    let total = response.content_length();
    let file = request.file.clone().filter(|_| is_whole_file(&request.method, response.status().as_u16()));
    // A file's limit is too large for a body that stays in memory.
    let misses_file = request.file.is_some() && file.is_none();
    let max_bytes = if misses_file { request.max_bytes.min(DEFAULT_MAX_BYTES) } else { request.max_bytes };
    let too_large = || format!("the reply is larger than {}", describe_size(max_bytes));
    if total.is_some_and(|total| total > max_bytes) {
        return Err(too_large());
    }
    let mut download = match file {
        Some(path) => Some(blocking(|| Download::begin(path)).await?),
        None => None,
    };
    let (mut bytes, mut received, mut held, mut reported) = (Vec::new(), 0, Vec::new(), Instant::now());
    let broken = |cause: reqwest::Error| format!("the reply is cut short or damaged: {}", root_cause(&cause));
    while let Some(chunk) = response.chunk().await.map_err(|cause| broken(cause.without_url()))? {
        received += chunk.len() as u64;
        if received > max_bytes {
            return Err(too_large());
        }
        bytes.extend_from_slice(&chunk);
        // Permits are taken a mebibyte at a time, so a small body needs none.
        while download.is_none() && held.len() < bytes.len() / WRITE_BYTES {
            let full = |_| format!("the replies under way hold over {}", describe_size(MAX_HELD_BYTES as u64));
            held.push(memory.try_acquire_many(WRITE_BYTES as u32).map_err(full)?);
        }
        if let Some(unfinished) = download.take_if(|_| bytes.len() >= WRITE_BYTES) {
            let piece = std::mem::take(&mut bytes);
            download = Some(blocking(move || unfinished.append(&piece)).await?);
        }
        if reported.elapsed() >= PROGRESS_INTERVAL {
            responder.report_progress(received, total);
            reported = Instant::now();
        }
        // A compressed body can give chunks without end and never wait, which would starve the other calls.
        tokio::task::coop::consume_budget().await;
    }
    responder.report_progress(received, Some(received));
    match download {
        Some(download) => blocking(move || download.append(&bytes)?.finish().map(|()| Vec::new())).await,
        None => Ok(bytes),
    }
}

/// A temporary file beside its destination. It is deleted unless it is finished, so the old file stays whole.
struct Download {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl Download {
    fn begin(path: PathBuf) -> Result<Self, String> {
        if path.exists() && !path.is_file() {
            return Err(cannot_write(&path)(io::Error::other("it is not a plain file")));
        }
        let temporary = tempfile::Builder::new().suffix(".part").make_in(path.with_file_name(""), |name| {
            // Unlike tempfile's own, this file has the usual permissions.
            std::fs::File::create_new(name)
        });
        Ok(Self { temporary: temporary.map_err(cannot_write(&path))?, path })
    }

    fn append(mut self, bytes: &[u8]) -> Result<Self, String> {
        self.temporary.as_file_mut().write_all(bytes).map_err(cannot_write(&self.path))?;
        Ok(self)
    }

    fn finish(self) -> Result<(), String> {
        self.temporary.as_file().sync_data().map_err(cannot_write(&self.path))?;
        self.temporary.persist(&self.path).map(drop).map_err(|failure| cannot_write(&self.path)(failure.error))
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> String {
    move |cause| format!("cannot write '{}': {cause}", path.display())
}
