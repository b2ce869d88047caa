//! Translates GLSL ES 1.00 to GLSL 3.30 or GLSL ES 3.00, and maps a compiler's errors back to the game's source.

/// The prefix of every name that the translation adds.
const PREFIX: &str = "moai_";

/// Names that a game may use, and that GLSL 3.30 reserves.
const NEW_KEYWORDS: &[&str] =
    &["active", "centroid", "common", "filter", "layout", "noperspective", "partition", "sample", "smooth", "uint"];

/// Functions that GLSL ES 3.00 has added, and does not let a game define for itself.
const NEW_FUNCTIONS: &str = "acosh asinh atanh cosh determinant inverse isinf isnan modf outerProduct round roundEven sinh tanh transpose trunc";

/// `setup` is statements that run before the game's `main`.
pub(crate) fn vertex_stage(source: &str, setup: &str) -> String {
    let stage = assemble(include_str!("shaders/game_prelude.vert"), source);
    format!("{stage}#undef main\nvoid moai_set_inputs() {{\n{setup}}}\n{}", include_str!("shaders/game_main.vert"))
}

pub(crate) fn fragment_stage(source: &str) -> String {
    assemble(include_str!("shaders/game_prelude.frag"), source)
}

fn assemble(prelude: &str, source: &str) -> String {
    let mut text = [include_str!("shaders/game_prelude.glsl"), prelude].concat();
    text.extend(NEW_KEYWORDS.iter().map(|word| format!("#define {word} {PREFIX}{word}\n")));
    let redefined = NEW_FUNCTIONS.split(' ').filter(|name| defines_function(source, name));
    text.extend(redefined.map(|name| format!("#ifdef GL_ES\n#define {name} {PREFIX}{name}\n#endif\n")));
    text.push_str("#line 1\n");
    for line in lines(source) {
        // These directives are not allowed after the prelude, and the ES extensions are built into GLSL 3.30.
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if !directive.starts_with("version") && !directive.starts_with("extension") {
            text.push_str(line);
        }
        text.push('\n');
    }
    text
}

/// Whether the name stands outside all brackets, after a type and before a bracket.
fn defines_function(source: &str, name: &str) -> bool {
    let marked = replace_global(source, name, " @ ");
    let words: Vec<_> = marked.split_whitespace().collect();
    words
        .windows(3)
        .any(|words| words[0].ends_with(char::is_alphanumeric) && words[1] == "@" && words[2].starts_with('('))
}

/// GL reads a source up to its first zero byte, and a carriage return alone ends a line too.
fn lines(source: &str) -> impl Iterator<Item = &str> {
    let source = source.split('\0').next().unwrap_or_default();
    source.lines().flat_map(|line| line.split('\r'))
}

/// Replaces a word wherever it stands outside all brackets and comments.
pub(crate) fn replace_global(source: &str, word: &str, new: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for token in moai_render::shader::tokens(source) {
        depth += i32::from(matches!(token, "(" | "{")) - i32::from(matches!(token, ")" | "}"));
        text.push_str(if depth == 0 && token == word { new } else { token });
    }
    text
}

/// What the game's source calls a variable of the compiled program.
pub(crate) fn original_name(name: &str) -> &str {
    let is_keyword = |rest: &&str| rest.split(['[', '.']).next().is_some_and(|word| NEW_KEYWORDS.contains(&word));
    name.strip_prefix(PREFIX).filter(is_keyword).unwrap_or(name)
}

/// The first error in a compiler's log, with the line of `source` that it is about.
pub(crate) fn explain(log: &str, source: &str) -> String {
    let log = log.replace(PREFIX, "");
    let error = log.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(&log).trim();
    let Some((number, message)) = locate(error) else { return error.into() };
    match number.checked_sub(1).and_then(|index| lines(source).nth(index)) {
        Some(line) => format!("line {number}: {message}\n    {}", line.trim()),
        None => format!("at its end: {message}"),
    }
}

/// Splits a line of a log into the number of the source's line and the message.
fn locate(error: &str) -> Option<(usize, &str)> {
    let place = error.trim_start_matches("ERROR: ").strip_prefix('0')?.strip_prefix([':', '('])?;
    let (number, rest) = place.split_at(place.find(|c: char| !c.is_ascii_digit())?);
    Some((number.parse().ok()?, rest.split_once(':')?.1.trim()))
}

#[cfg(test)]
mod tests {
    use super::{explain, replace_global};

    #[test]
    fn only_whole_global_words_are_replaced() {
        let source = "in vec4 inner; /* { in */ void f(in float x) { } // (é\nin vec2 uv;";
        assert_eq!(replace_global(source, "in", ""), " vec4 inner; /* { in */ void f(in float x) { } // (é\n vec2 uv;");
    }

    #[test]
    fn the_line_is_found_in_the_log_of_each_vendor() {
        for log in ["0:2(7): error: bad", "0(2) : error: bad", "WARNING: 0:1: odd\nERROR: 0:2: error: bad"] {
            assert_eq!(explain(log, "one\n  two\n"), "line 2: error: bad\n    two");
        }
        assert_eq!(explain("0:9(1): error: no moai_main", "one"), "at its end: error: no main");
        assert_eq!(explain("it broke", "one"), "it broke");
    }
}
