//! Finds what a script has that a browser cannot give it.

use moai_host_common::Failure;
use moai_script::{log_line, lua_tokens};

use crate::package::contents::Contents;

/// A script may have these for the desktop alone, so they are only warned of.
const FAILING_CALLS: [(&str, &str, &str); 3] = [
    ("io", "popen", "a browser starts no programs"),
    ("os", "execute", "a browser starts no programs"),
    ("net", "listen", "a browser cannot be a server"),
];

/// Warns of each call that would fail. Returns an error for the lines that would not compile.
pub(crate) fn check_scripts(contents: &Contents) -> Result<(), Failure> {
    let mut problems = String::new();
    for script in contents.scripts() {
        let (name, source) = script?;
        let tokens = lua_tokens(&source);
        for (line, literal) in tokens.iter().filter(|(_, token)| is_ffi_literal(token)) {
            problems += &format!("\n{name}:{line}: '{literal}' is a 64-bit or complex number, which the web lacks");
        }
        for window in tokens.windows(3) {
            let [(line, table), (_, dot), (_, field)] = window else { continue };
            if let Some((.., why)) = FAILING_CALLS.iter().find(|it| it.0 == table && dot == "." && it.1 == field) {
                log_line!("warning: {name}:{line}: {table}.{field} fails on the web, because {why}");
            }
        }
    }
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Failure::System(format!("these lines cannot run on the web:{problems}")))
    }
}

/// Such as `1LL`, `0xffULL` or `2i`.
fn is_ffi_literal(token: &str) -> bool {
    let token = token.to_ascii_lowercase();
    token.starts_with(|first: char| first.is_ascii_digit()) && ["ll", "llu", "i"].iter().any(|end| token.ends_with(end))
}
