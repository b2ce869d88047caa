//! The Rust side of `moai.http`, `moai.db` and `moai.crypto`.

pub(super) mod crypto;
pub(super) mod db;
pub(super) mod http;

use std::time::Duration;

use crate::bind::prelude::*;

const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;

fn text_option(cx: &mut Cx, options: &OptionTable, name: &str) -> Fallible<Option<String>> {
    options.get(cx, name, "a UTF-8 string", |cx, value| Some(str::from_utf8(cx.bytes(value)?).ok()?.to_owned()))
}

fn timeout_option(cx: &mut Cx, options: &OptionTable) -> Fallible<Option<Duration>> {
    let expected = format!("a number of seconds above 0, and up to {MAX_TIMEOUT_SECONDS}");
    let is_allowed = |&seconds: &f64| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS;
    options.get(cx, "timeout", &expected, |cx, value| cx.number(value).filter(is_allowed).map(Duration::from_secs_f64))
}

fn count_option(cx: &mut Cx, options: &OptionTable, name: &str, most: u64) -> Fallible<Option<u64>> {
    options.get(cx, name, &format!("a number from 1 to {most}"), |cx, value| {
        cx.number(value).filter(|number| (1.0..=most as f64).contains(number)).map(|number| number as u64)
    })
}

/// Returns a number that is the same for equal names.
fn digest_of(name: &str) -> u64 {
    u64::from_le_bytes(*moai_net::signing::digest(name.as_bytes()).first_chunk().expect("a digest has 32 bytes"))
}

/// A result, or nil and the reason why there is none.
type Answer<T> = (OrNil<T>, Option<String>);

fn answer<T>(outcome: Result<T, impl Into<String>>) -> Answer<T> {
    match outcome {
        Ok(result) => (OrNil(Some(result)), None),
        Err(reason) => (OrNil(None), Some(reason.into())),
    }
}
