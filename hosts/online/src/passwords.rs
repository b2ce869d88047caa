//! Hashes passwords a few at a time, so that a flood of logins takes bounded memory and leaves the game a core.

use std::sync::Arc;

use moai_net::crypto;
use moai_online::{Event, Responder};
use tokio::sync::Semaphore;

/// Each takes 64 MiB.
const MAX_RUNNING: usize = 4;
/// One thread gets through these in about as long as a client waits for a call.
const MAX_WAITING: usize = 128;

pub(crate) struct Passwords {
    running: Arc<Semaphore>,
    waiting: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        let running = Semaphore::new(spare_cores.clamp(1, MAX_RUNNING));
        Self { running: running.into(), waiting: Semaphore::new(MAX_WAITING).into() }
    }
}

impl Passwords {
    pub(crate) fn hash(&self, password: Vec<u8>, responder: Responder) {
        self.queue(responder, move || crypto::hash_password(&password).map(Event::Text));
    }

    pub(crate) fn verify(&self, hash: String, password: Vec<u8>, responder: Responder) {
        self.queue(responder, move || crypto::verify_password(&hash, &password).map(Event::Flag));
    }

    fn queue(&self, responder: Responder, work: impl FnOnce() -> Result<Event, &'static str> + Send + 'static) {
        let Ok(place) = Arc::clone(&self.waiting).try_acquire_owned() else {
            return responder.fail(format!("{MAX_WAITING} passwords are waiting to be hashed already"));
        };
        let running = Arc::clone(&self.running);
        tokio::spawn(async move {
            let _turn = running.acquire().await;
            let answer = crate::blocking(|| Ok(work()?)).await;
            drop(place);
            responder.answer(answer.unwrap_or_else(Event::Failed));
        });
    }
}
