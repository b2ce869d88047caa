//! The health port. Its thread answers from the latest snapshot, so it never waits for the main loop.

mod pages;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use moai_host_common::Failure;
use moai_host_common::platform::Phase;
use moai_script::{LimitStatus, NetworkStatus, Runtime, log_line};

const PUBLISH_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone)]
struct Snapshot {
    phase: Phase,
    started: Instant,
    taken: Instant,
    frames: u64,
    /// The time that those frames' steps took.
    busy: Duration,
    network: NetworkStatus,
    limits: LimitStatus,
    script_errors: u64,
    has_lost_main_loop: bool,
}

pub(crate) struct Health {
    current: Snapshot,
    published: Arc<Mutex<Snapshot>>,
}

impl Health {
    pub(crate) fn serve(address: SocketAddr) -> Result<Self, Failure> {
        Self::open(address)
            .map_err(|cause| Failure::System(format!("cannot open the health port on {address}: {cause}")))
    }

    fn open(address: SocketAddr) -> io::Result<Self> {
        let (listener, now, network) = (TcpListener::bind(address)?, Instant::now(), NetworkStatus::default());
        let current = Snapshot {
            phase: Phase::Starting,
            started: now,
            taken: now,
            frames: 0,
            busy: Duration::ZERO,
            network,
            limits: LimitStatus::default(),
            script_errors: 0,
            has_lost_main_loop: false,
        };
        let address = listener.local_addr()?;
        let health = Self { published: Arc::new(Mutex::new(current.clone())), current };
        let published = Arc::clone(&health.published);
        crate::http::serve(listener, move |request| {
            let snapshot = published.lock().unwrap_or_else(PoisonError::into_inner).clone();
            pages::page(request.path, &snapshot, Instant::now())
        })?;
        log_line!("serving health on {address}");
        Ok(health)
    }

    pub(crate) fn enter(&mut self, phase: Phase, runtime: &Runtime) {
        self.current.phase = phase;
        self.publish(runtime);
    }

    pub(crate) fn note_frame(&mut self, busy: Duration, runtime: &Runtime) {
        self.current.frames += 1;
        self.current.busy += busy;
        if self.current.taken.elapsed() >= PUBLISH_INTERVAL
            || self.current.has_lost_main_loop != runtime.has_lost_main_loop()
        {
            self.publish(runtime);
        }
    }

    fn publish(&mut self, runtime: &Runtime) {
        (self.current.taken, self.current.network) = (Instant::now(), runtime.network_status());
        self.current.limits = runtime.limit_status();
        self.current.script_errors = runtime.error_count();
        self.current.has_lost_main_loop = runtime.has_lost_main_loop();
        *self.published.lock().unwrap_or_else(PoisonError::into_inner) = self.current.clone();
    }
}
