//! `OnlineServices` whose requests the page makes with `fetch`. A browser has no databases and hashes no passwords.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use moai_data::MAX_BYTES;
use moai_online::http::{Reply, is_whole_file};
use moai_online::{Call, CallId, Event, OnlineServices, Responder};
use serde::Deserialize;

use crate::bridge::notify;
use crate::messages::Notice;

/// What the page tells of a request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FetchEvent {
    Progress(u64, Option<u64>),
    Failure(String),
    Reply { status: u16, url: String, headers: Vec<(String, String)> },
}

struct Fetch {
    responder: Responder,
    method: String,
    file: Option<PathBuf>,
}

/// The requests that are under way.
#[derive(Clone, Default)]
pub(crate) struct Fetches(Rc<RefCell<BTreeMap<CallId, Fetch>>>);

impl Fetches {
    pub(crate) fn deliver(&self, request: CallId, news: FetchEvent, body: Vec<u8>) {
        let mut fetches = self.0.borrow_mut();
        let Some(Fetch { responder, method, file }) = fetches.remove(&request) else { return };
        match news {
            FetchEvent::Progress(received, total) => {
                responder.report_progress(received, total);
                fetches.insert(request, Fetch { responder, method, file });
            }
            FetchEvent::Failure(reason) => responder.fail(reason),
            FetchEvent::Reply { status, url, headers } => {
                let mut reply = Reply { status, url, headers, body, cookies: None };
                if let Some(file) = file.filter(|_| is_whole_file(&method, status))
                    && let Err(cause) = replace_file(&file, &std::mem::take(&mut reply.body))
                {
                    return responder.fail(format!("cannot write '{}': {cause}", file.display()));
                }
                responder.answer(Event::Reply(reply));
            }
        }
    }
}

/// A failure leaves the old file whole.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(".download.part");
    let replaced = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    replaced.inspect_err(|_| _ = fs::remove_file(&temporary))
}

impl OnlineServices for Fetches {
    fn begin(&mut self, call: Call, responder: Responder) {
        let Call::Http(request) = call else {
            return responder.fail("a browser has no databases and hashes no passwords; leave that to a server");
        };
        if request.tls.as_ref().is_some_and(|tls| tls.identity.is_some()) {
            return responder.fail("a page cannot give the browser a client certificate");
        }
        let notice = Notice::Fetch {
            request: responder.id(),
            method: &request.method,
            url: &request.url,
            headers: &request.headers,
            seconds: request.timeout.as_secs_f64(),
            // A file is in memory too.
            max_bytes: request.max_bytes.min(MAX_BYTES as u64),
            follows_redirects: request.follows_redirects,
        };
        notify(&notice, &request.body);
        self.0.borrow_mut().insert(responder.id(), Fetch { responder, method: request.method, file: request.file });
    }

    fn cancel(&mut self, request: CallId) {
        self.0.borrow_mut().remove(&request);
        notify(&Notice::CancelFetch { request }, &[]);
    }

    fn runs_in_parallel(&self) -> bool {
        false
    }
}
