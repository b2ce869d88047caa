use std::path::Path;

use moai_assets::{Located, Vfs};
use moai_data::encoding;
use moai_data::json::{self, Style};
use moai_journal::create_secret_file;
use moai_net::signing::{SigningKey, VerifyingKey};
use moai_online::{Call, Event, ticket};
use serde::Serialize;

use super::{Answer, answer};
use crate::bind::prelude::*;
use crate::context::online::{Pacing, begin_call};
use crate::modules::plain_data;
use crate::modules::waiting::{no_other_result, store_in_table};

const MAX_PASSWORD_BYTES: usize = 1024;
const PUBLIC_KEY_DIGITS: usize = 64;

/// Passwords, random bytes and tickets, for `moai.crypto`.
#[class(hidden, singleton)]
impl CryptoNative {
    /// Begins to hash a password, or to verify it if there is a hash. Returns the number of the call.
    fn password(cx: &mut Cx, call: Table, password: Bytes, hash: Option<String>) -> f64 {
        let (Bytes(password), handler) = (password, store_in_table(cx, call, no_other_result));
        if password.len() > MAX_PASSWORD_BYTES {
            let reason = format!("the password has over {MAX_PASSWORD_BYTES} bytes");
            return cx.online.answer_unsent(Event::Failed(reason), handler) as f64;
        }
        // The journal gets nothing that depends on the password.
        let key = cx.outside.journal.call_key(&"password", &hash);
        let to_call = |_: &mut Cx| match hash {
            Some(hash) => Ok(Call::VerifyPassword { hash, password }),
            None => Ok(Call::HashPassword { password }),
        };
        begin_call(cx, &key, Pacing::NextStep, to_call, handler) as f64
    }

    /// `moai.crypto` has checked the count.
    fn randomBytes(cx: &mut Cx, count: u32) -> Bytes {
        Bytes(cx.outside.journal.read(Source::Function, &format!("crypto.randomBytes({count})"), || {
            let mut bytes = vec![0; count as usize];
            moai_net::crypto::fill_random(&mut bytes);
            bytes
        }))
    }

    /// Returns the absolute path of a key's file.
    fn keyPath(cx: &mut Cx, name: String) -> Fallible<String> {
        if name.contains("moai-signing-key") && name.contains("secret") {
            return Err(Fault::Error("give the name of the key's file, and not its contents".into()));
        }
        if name.len() == PUBLIC_KEY_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Fault::Error("give the name of the key's file, and not a key".into()));
        }
        let path = destination_of(cx, &name)?;
        Ok(moai_assets::path_text(&cx.outside.vfs.absolute(&path)))
    }

    /// Returns the public key of a key's file, which it makes if there is none. The secret key stays out of Lua and out
    /// of the journal.
    fn publicKey(cx: &mut Cx, path: String) -> Answer<String> {
        let file = Path::new(&path);
        answer(read_journalled(cx, "crypto.signingKey", &path, |vfs, is_playing| {
            if vfs.kind(file).is_none() {
                if is_playing {
                    return Err("the key is not made, because the game is replaying a run that did not make it".into());
                }
                let on_disk = vfs.make_parent_folders(file).and_then(|()| vfs.path_to_replace(file));
                let created =
                    on_disk.and_then(|file| create_secret_file(&file, &SigningKey::generate().to_file_text()));
                created.map_err(|cause| cannot("write", &path)(cause).text)?;
            }
            let digits = encoding::to_hex(&read_key(vfs, &path)?.verifying_key().0).unwrap_or_default();
            Ok(String::from_utf8_lossy(&digits).to_lowercase())
        }))
    }

    /// Raises an error for claims that are not plain data.
    fn signTicket(cx: &mut Cx, path: String, claims: Table, seconds: f64) -> Fallible<Answer<String>> {
        let claims = plain_data::to_json(cx, claims.0, "claims");
        let claims = claims.map_err(|problem| Fault::Error(format!("cannot sign this table: {problem}")))?;
        let claims = json::write(&claims, Style { is_compact: true, ..Style::default() })?;
        let expiry = (cx.outside.unix_time() + seconds).ceil() as u64;
        Ok(answer(read_journalled(cx, "SigningKey:signTicket", &(&path, &claims, seconds), |vfs, _| {
            let ticket = ticket::sign(&read_key(vfs, &path)?, &claims, expiry);
            if ticket.len() > ticket::MAX_BYTES {
                return Err(format!("the ticket would have over {} bytes", ticket::MAX_BYTES));
            }
            Ok(ticket)
        })))
    }

    /// Raises an error for a malformed key.
    fn verifyTicket(cx: &mut Cx, key: Bytes, ticket: Bytes) -> Fallible<Answer<Local>> {
        let key = encoding::from_hex(&key.0).ok().and_then(|bytes| bytes.try_into().ok()).map(VerifyingKey);
        let key = key.ok_or_else(|| Fault::Error("a public key is 64 hexadecimal digits".into()))?;
        let claims = ticket::verify(key, &ticket.0, cx.outside.unix_time()).map_err(String::from);
        Ok(answer(claims.and_then(|claims| plain_data::push_json(cx, &json::parse(&claims)?))))
    }
}

/// Returns the journal's answer, or else that of `ask`, which is told whether a journal is being played. Edited scripts
/// that catch up get an earlier answer only for the same arguments.
fn read_journalled(
    cx: &mut Cx,
    function: &str,
    arguments: &impl Serialize,
    ask: impl FnOnce(&Vfs, bool) -> Result<String, String>,
) -> Result<String, String> {
    let (journal, mut is_refused) = (&cx.outside.journal, false);
    let subject = if journal.is_exact() { function.into() } else { journal.call_key(&function, arguments) };
    let outcome = journal.read(Source::Function, &subject, || {
        ask(&cx.outside.vfs, journal.is_playing()).inspect_err(|_| is_refused = journal.is_playing())
    });
    cx.online.has_refused_call |= is_refused;
    outcome
}

fn read_key(vfs: &Vfs, path: &str) -> Result<SigningKey, String> {
    let file = vfs.read(&Located { path: path.into(), was_misspelt: false });
    let file = file.map_err(|cause| cannot("read", path)(cause).text)?;
    SigningKey::parse(&decode_lossy(&file)).map_err(|cause| cannot("use the key", path)(cause).text)
}
