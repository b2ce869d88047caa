//! The functions through which the page and the runtime call each other.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::panic::catch_unwind;

use moai_host_common::Failure;

use crate::host::Host;
use crate::messages::Notice;

unsafe extern "C" {
    fn moai_notify(json: *const u8, json_length: usize, payload: *const u8, payload_length: usize);
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static HOST: RefCell<Host> = RefCell::default();
}

/// Returns where the page is to write its next message: a payload, and then JSON.
#[unsafe(no_mangle)]
extern "C" fn moai_inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        *inbox = vec![0; length];
        inbox.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn moai_handle_message(payload_length: usize) {
    let outcome = catch_unwind(|| {
        let mut payload = INBOX.take();
        let message = serde_json::from_slice(&payload.split_off(payload_length));
        let message = message.map_err(|cause| Failure::Usage(format!("The page has a bad setting: {cause}")))?;
        HOST.with_borrow_mut(|host| host.handle(message, payload))
    });
    let outcome =
        outcome.unwrap_or_else(|_| Err(Failure::System("The game's runtime has had an internal error.".into())));
    if let Err(failure) = outcome {
        notify(&Notice::Failed { text: failure.text() }, &[]);
    }
}

/// The page must not send a message while it handles a notice.
pub(crate) fn notify(notice: &Notice, payload: &[u8]) {
    let json = serde_json::to_vec(notice).expect("a notice is plain data");
    // SAFETY: the page only reads these bytes, and only during the call.
    unsafe { moai_notify(json.as_ptr(), json.len(), payload.as_ptr(), payload.len()) };
}
