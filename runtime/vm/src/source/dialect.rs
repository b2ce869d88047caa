//! Rewrites Lua 5.1 source so that LuaJIT reads it the same way. Every line stays where it was.
//!
//! Two things differ: 5.1 gives a vararg function a local `arg`, and it reads an unknown string escape as the
//! character after the backslash. A no-break space between tokens becomes a space, since LuaJIT would take it for a
//! letter. Source that is not valid Lua passes through, for LuaJIT to complain about.

use moai_data::text::decode_source;

/// `lua/boot/dialect.lua` provides the function. It is reached through a string, since the code may have no globals.
const PACKED_ARG: &[u8] = b" local arg = (\"\").__packArguments(...);";
/// In 5.1 a function that uses `...` still has the local, but it is nil.
const EMPTY_ARG: &[u8] = b" local arg;";
/// Code that is copied from a web page often has these.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
/// LuaJIT refuses source long before this depth, and each `arg` costs a search through the open blocks.
const MAX_OPEN_BLOCKS: usize = 256;

pub fn adapt(file: Vec<u8>) -> Result<Vec<u8>, String> {
    match file.as_slice() {
        [0x1b, b'L', b'u', b'a', ..] => {
            return Err("it is bytecode for plain Lua, which LuaJIT cannot run; use its source".into());
        }
        [0x1b, ..] if super::bytecode::was_dumped(&file) => return Ok(file),
        [0x1b, ..] => return Err("it is bytecode that this process has not dumped; use its source".into()),
        _ => {}
    }
    let source = decode_source(&file).map_err(|cause| cause.to_string())?;
    // Without its mark, LuaJIT would take this text for bytecode.
    if source.starts_with(&[0x1b]) {
        return Err("it has bytecode after a byte order mark".into());
    }
    let mut scanner = Scanner { source: &source, position: 0, edits: Vec::new(), blocks: Vec::new() };
    scanner.scan();
    let mut edits = scanner.edits;
    if edits.is_empty() {
        return Ok(source.into_owned());
    }
    // An insertion comes before a removal at the same position.
    edits.sort_by_key(|edit| (edit.position, edit.removed));
    let (mut adapted, mut copied) = (Vec::with_capacity(source.len()), 0);
    for edit in edits {
        adapted.extend_from_slice(&source[copied..edit.position]);
        adapted.extend_from_slice(edit.inserted);
        copied = edit.position + edit.removed;
    }
    adapted.extend_from_slice(&source[copied..]);
    Ok(adapted)
}

/// Returns each word, symbol and string of a script, with the line on which it ends.
pub fn tokens(file: &[u8]) -> Vec<(usize, String)> {
    let source = decode_source(file).unwrap_or_default();
    let mut scanner = Scanner { source: &source, position: 0, edits: Vec::new(), blocks: Vec::new() };
    let (mut tokens, mut line, mut counted) = (Vec::new(), 1, 0);
    let ends_line = |&at: &usize| source[at] == b'\n' || (source[at] == b'\r' && source.get(at + 1) != Some(&b'\n'));
    while let Some(token) = scanner.next_token() {
        line += (std::mem::replace(&mut counted, scanner.position)..scanner.position).filter(ends_line).count();
        tokens.push((line, String::from_utf8_lossy(token).into_owned()));
    }
    tokens
}

struct Edit {
    position: usize,
    removed: usize,
    inserted: &'static [u8],
}

/// Something that `end` or `until` closes.
#[derive(Default)]
struct Block {
    is_function: bool,
    is_in_header: bool,
    /// Where the body begins, if this is a vararg function.
    vararg_body: Option<usize>,
    has_arg_parameter: bool,
    uses_arg: bool,
    uses_dots: bool,
}

struct Scanner<'a> {
    source: &'a [u8],
    position: usize,
    edits: Vec<Edit>,
    blocks: Vec<Block>,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

impl<'a> Scanner<'a> {
    fn scan(&mut self) {
        if self.eat(b"#") {
            self.take_while(|byte| byte != b'\n' && byte != b'\r');
        }
        let mut previous: &[u8] = b"";
        while self.blocks.len() <= MAX_OPEN_BLOCKS
            && let Some(token) = self.next_token()
        {
            self.interpret(token, previous);
            previous = token;
        }
    }

    fn interpret(&mut self, token: &[u8], previous: &[u8]) {
        let in_header = self.blocks.last_mut().filter(|block| block.is_in_header);
        match (token, in_header) {
            (b")", Some(function)) => {
                function.is_in_header = false;
                function.vararg_body = (previous == b"...").then_some(self.position);
            }
            (b"arg", Some(function)) if matches!(previous, b"(" | b",") => function.has_arg_parameter = true,
            (_, Some(_)) => {}
            (b"function", _) => self.blocks.push(Block { is_function: true, is_in_header: true, ..Block::default() }),
            (b"do" | b"if" | b"repeat", _) => self.blocks.push(Block::default()),
            (b"end" | b"until", _) => self.close_block(),
            (b"...", _) => {
                if let Some(function) = self.blocks.iter_mut().rfind(|block| block.is_function) {
                    function.uses_dots = true;
                }
            }
            (b"arg", _) if !matches!(previous, b"." | b":") => {
                if let Some(owner) =
                    self.blocks.iter_mut().rfind(|block| block.vararg_body.is_some() || block.has_arg_parameter)
                {
                    owner.uses_arg = true;
                }
            }
            _ => {}
        }
    }

    fn close_block(&mut self) {
        if let Some(Block {
            vararg_body: Some(position), uses_arg: true, has_arg_parameter: false, uses_dots, ..
        }) = self.blocks.pop()
        {
            self.edits.push(Edit { position, removed: 0, inserted: if uses_dots { EMPTY_ARG } else { PACKED_ARG } });
        }
    }

    /// The next word or symbol. A string is one token, and comments are skipped.
    fn next_token(&mut self) -> Option<&'a [u8]> {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            if self.rest().starts_with(NO_BREAK_SPACE) {
                self.edits.push(Edit { position: self.position, removed: NO_BREAK_SPACE.len(), inserted: b" " });
                self.position += NO_BREAK_SPACE.len();
                continue;
            }
            if !self.eat(b"--") {
                break;
            }
            if !self.skip_long_bracket() {
                self.take_while(|byte| byte != b'\n' && byte != b'\r');
            }
        }
        let (start, first) = (self.position, *self.rest().first()?);
        match first {
            b'"' | b'\'' => self.skip_string(first),
            b'.' => _ = self.eat(b"...") || self.eat(b"..") || self.eat(b"."),
            b'0'..=b'9' => self.take_word(|byte| is_word_byte(byte) || byte == b'.'),
            _ if is_word_byte(first) => self.take_word(is_word_byte),
            _ if self.skip_long_bracket() => {}
            _ => self.position += 1,
        }
        Some(&self.source[start..self.position])
    }

    fn skip_long_bracket(&mut self) -> bool {
        let Some(after) = self.rest().strip_prefix(b"[") else { return false };
        let level = after.iter().take_while(|&&byte| byte == b'=').count();
        if after.get(level) != Some(&b'[') {
            return false;
        }
        let closer = [b"]", &after[..level], b"]"].concat();
        let length = self.rest().windows(closer.len()).position(|window| window == closer);
        self.position = length.map_or(self.source.len(), |length| self.position + length + closer.len());
        true
    }

    fn skip_string(&mut self, quote: u8) {
        self.position += 1;
        loop {
            self.take_while(|byte| byte != quote && byte != b'\\');
            let backslash = self.position;
            if !self.eat(b"\\") {
                self.eat(&[quote]);
                return;
            }
            if !is_escape(self.rest()) {
                self.edits.push(Edit { position: backslash, removed: 1, inserted: b"" });
            }
            self.position = self.source.len().min(self.position + 1);
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.source[self.position..]
    }

    fn eat(&mut self, prefix: &[u8]) -> bool {
        let matches = self.rest().starts_with(prefix);
        self.position += if matches { prefix.len() } else { 0 };
        matches
    }

    fn take_word(&mut self, accepts: impl Fn(u8) -> bool) {
        while self.rest().first().is_some_and(|&byte| accepts(byte)) && !self.rest().starts_with(NO_BREAK_SPACE) {
            self.position += 1;
        }
    }

    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> usize {
        let length = self.rest().iter().take_while(|&&byte| accepts(byte)).count();
        self.position += length;
        length
    }
}

/// Whether what follows a backslash means something. LuaJIT's own escapes do where they are well formed; `\z` only
/// before white space, since a Windows path such as "art\zombie.png" is far more likely.
fn is_escape(after: &[u8]) -> bool {
    match after {
        [b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\' | b'"' | b'\'' | b'\n' | b'\r' | b'0'..=b'9', ..]
        | [] => true,
        [b'x', high, low, ..] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        [b'u', b'{', digit, ..] => digit.is_ascii_hexdigit(),
        [b'z', next, ..] => next.is_ascii_whitespace(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapted(source: &str) -> String {
        let text = String::from_utf8(adapt(source.into()).unwrap()).unwrap();
        text.replace(std::str::from_utf8(PACKED_ARG).unwrap(), "<packed>").replace(" local arg;", "<nil>")
    }

    #[test]
    fn vararg_functions_that_mention_arg_get_it() {
        assert_eq!(adapted("function f(a, ...) return arg end"), "function f(a, ...)<packed> return arg end");
        assert_eq!(adapted("function f(...) arg = {...} end"), "function f(...)<nil> arg = {...} end");
        assert_eq!(
            adapted("function f(...) if x then return function() return 'a'..arg[1] end end end"),
            "function f(...)<packed> if x then return function() return 'a'..arg[1] end end end"
        );
    }

    #[test]
    fn other_uses_of_the_name_are_left_alone() {
        for source in [
            "print(arg[1], ...)",
            "function f(...) return t.arg, t:arg(), 'arg', [==[arg]]]==] --[[ arg ]] end -- arg",
            "function f(arg, ...) return arg end",
            "function f(...) return function(arg) return arg end end",
            "function f(...) end print(arg)",
        ] {
            assert_eq!(adapted(source), source);
        }
    }

    #[test]
    fn unknown_escapes_lose_their_backslash() {
        assert_eq!(adapted(r#"s = "\.\\.\"\n\065\x41\xyz\zoo" -- \."#), r#"s = ".\\.\"\n\065\x41xyzzoo" -- \."#);
        assert_eq!(adapted(r"s = [[\.]]"), r"s = [[\.]]");
    }

    #[test]
    fn tokens_end_where_they_do_in_lua() {
        assert_eq!(adapted("function f(...) return .....arg end"), "function f(...)<nil> return .....arg end");
        assert_eq!(adapted("function f(...)\u{a0}return\u{a0}arg end"), "function f(...)<packed> return arg end");
        assert_eq!(adapted("#!lua\rs = '\\.'"), "#!lua\rs = '.'");
    }

    #[test]
    fn source_that_is_too_deep_for_luajit_is_not_searched() {
        let nested = |depth| format!("{} function f(...) return arg end", "do ".repeat(depth));
        assert!(adapted(&nested(200)).contains("<packed>"));
        let endless = nested(500_000) + &" arg".repeat(500_000);
        assert!(adapted(&endless) == endless);
    }

    #[test]
    fn any_bytes_keep_their_lines() {
        let pieces =
            ["function", "(", "...", ")", "arg", " ", "end", "'", "\"", "\\", "[", "=", "]", "--", "\n", "x", "1", "."];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let source: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(adapted(&source).matches('\n').count(), source.matches('\n').count(), "{source:?}");
        }
    }
}
