//! Finds the parameters and the ends of statements in SQL. Only the database parses it.

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// White space or a comment.
    Blank,
    Word,
    /// `?`, or `?` and a number.
    Parameter,
    /// `??`, which stands for PostgreSQL's operator `?`.
    QuestionMark,
    Semicolon,
    Other,
}

fn tokens(mut sql: &str, is_postgres: bool) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        let (token, length) = next_token(sql, is_postgres)?;
        let text;
        (text, sql) = sql.split_at(length);
        Some((token, text))
    })
}

fn next_token(sql: &str, is_postgres: bool) -> Option<(Token, usize)> {
    let through = |from: usize, end: &str| sql[from..].find(end).map_or(sql.len(), |at| from + at + end.len());
    let run = |from: usize, is_in: fn(char) -> bool| sql[from..].find(|c| !is_in(c)).map_or(sql.len(), |at| from + at);
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
    Some(match sql.as_bytes() {
        [] => return None,
        [b'-', b'-', ..] => (Token::Blank, through(2, "\n")),
        [b'/', b'*', ..] if is_postgres => (Token::Blank, nested_comment_length(sql.as_bytes())),
        [b'/', b'*', ..] => (Token::Blank, through(2, "*/")),
        [b'e' | b'E', b'\'', ..] if is_postgres => (Token::Other, escaped_string_length(sql.as_bytes())),
        [b'\'' | b'"' | b'`', ..] => (Token::Other, through(1, &sql[..1])),
        [b'[', ..] if !is_postgres => (Token::Other, through(1, "]")),
        [b'$', ..] if is_postgres => match sql.get(..=run(1, is_letter)).filter(|tag| tag[1..].ends_with('$')) {
            Some(tag) => (Token::Other, through(tag.len(), tag)),
            None => (Token::Other, 1),
        },
        [b'?', b'?', ..] => (Token::QuestionMark, 2),
        [b'?', ..] => (Token::Parameter, run(1, |c| c.is_ascii_digit())),
        [b';', ..] => (Token::Semicolon, 1),
        [first, ..] if first.is_ascii_whitespace() => (Token::Blank, 1),
        _ if sql.starts_with(is_letter) => {
            (Token::Word, run(0, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$') || !c.is_ascii()))
        }
        _ => (Token::Other, 1),
    })
}

fn nested_comment_length(sql: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < sql.len() {
        (at, depth) = match sql[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn escaped_string_length(sql: &[u8]) -> usize {
    let mut at = 2;
    loop {
        match sql[at..] {
            [] => return at,
            [b'\\', _, ..] | [b'\'', b'\'', ..] => at += 2,
            [b'\'', ..] => return at + 1,
            _ => at += 1,
        }
    }
}

/// Returns the tokens that are not blank.
fn words(sql: &str, is_postgres: bool) -> impl Iterator<Item = &str> {
    tokens(sql, is_postgres).filter(|(token, _)| *token != Token::Blank).map(|(_, text)| text)
}

fn is_one_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

pub(super) fn begins_with(sql: &str, is_postgres: bool, keywords: &[&str]) -> bool {
    words(sql, is_postgres).find(|word| *word != ";").is_some_and(|word| is_one_of(word, keywords))
}

pub(super) fn may_change_rows(sql: &str, is_postgres: bool) -> bool {
    begins_with(sql, is_postgres, &["insert", "update", "delete", "replace", "merge", "with"])
}

/// Whether a statement of SQLite turns foreign keys on or off.
pub(super) fn sets_foreign_keys(sql: &str) -> bool {
    let from_name = words(sql, false).skip_while(|word| !is_one_of(word, &["foreign_keys"]));
    begins_with(sql, false, &["pragma"]) && from_name.take(2).any(|word| matches!(word, "=" | "("))
}

/// Refuses SQL that begins or ends a transaction, since the next user of the connection would inherit that.
pub(super) fn check(sql: &str, is_script: bool, is_postgres: bool) -> Result<(), String> {
    if sql.contains('\0') {
        return Err("the SQL has a zero byte in it".into());
    }
    // A database itself refuses a second statement, except in a script.
    let words: Vec<_> =
        words(sql, is_postgres).skip_while(|word| *word == ";").take(if is_script { usize::MAX } else { 1 }).collect();
    if words.is_empty() && !is_script {
        return Err("the SQL has no statement in it".into());
    }
    let mut is_in_body = false;
    for statement in words.split(|word| *word == ";") {
        let Some(first) = statement.first().map(|word| word.to_ascii_lowercase()) else { continue };
        match first.as_str() {
            "end" if is_in_body => is_in_body = false,
            "begin" | "start" | "commit" | "end" | "rollback" | "abort" | "savepoint" => {
                return Err(format!("use db:transaction, and not '{first}' in SQL"));
            }
            "create" => is_in_body |= opens_body(statement, is_postgres),
            _ => {}
        }
    }
    Ok(())
}

/// Whether a `create`, up to its first semicolon, opens a body of statements that `end` closes.
fn opens_body(words: &[&str], is_postgres: bool) -> bool {
    if is_postgres {
        let is_opening = |three: &[&str]| {
            is_one_of(three[0], &["begin"]) && is_one_of(three[1], &["atomic"]) && !is_one_of(three[2], &["end"])
        };
        return words.windows(3).any(is_opening);
    }
    words[1..]
        .iter()
        .find(|word| !is_one_of(word, &["temp", "temporary"]))
        .is_some_and(|it| is_one_of(it, &["trigger"]))
}

/// Splits a statement of PostgreSQL into its `with` clause, if it has one, and the rest.
pub(super) fn split_with_clause(sql: &str) -> Option<(&str, &str)> {
    const OPENINGS: &[&str] = &["select", "insert", "update", "delete", "merge", "values", "table", "("];
    let (mut at, mut depth, mut previous) = (0, 0, "");
    for (token, text) in tokens(sql, true) {
        if depth == 0 && previous == ")" && is_one_of(text, OPENINGS) {
            return begins_with(sql, true, &["with"]).then(|| sql.split_at(at));
        }
        depth += i64::from(text == "(") - i64::from(text == ")");
        at += text.len();
        if token != Token::Blank {
            previous = text;
        }
    }
    None
}

/// Returns a statement with PostgreSQL's `$1` for each `?`, and without a semicolon at its end.
pub(super) fn for_postgres(sql: &str) -> String {
    let (mut converted, mut count, mut length) = (String::new(), 0u32, 0);
    for (token, text) in tokens(sql, true) {
        match token {
            Token::Parameter => {
                let number = text[1..].parse().unwrap_or(count.saturating_add(1));
                count = count.max(number);
                converted.push_str(&format!(" ${number} "));
            }
            Token::QuestionMark => converted.push('?'),
            _ => converted.push_str(text),
        }
        if !matches!(token, Token::Blank | Token::Semicolon) {
            length = converted.len();
        }
    }
    converted.truncate(length);
    converted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_question_marks_outside_strings_and_comments_are_parameters() {
        let quoted = r#"'?''?' "?" e'\'?' $$?$$ $é$ $$? $é$ /* /* ? */ ? */ a$b$ -- ?"#;
        let converted = for_postgres(&format!("select ?,{quoted}\n?? ?1,?; -- end"));
        assert_eq!(converted, format!("select  $1 ,{quoted}\n?  $1 , $2 "));
    }

    #[test]
    fn sql_that_is_cut_off_anywhere_is_still_scanned() {
        let sql = r"é'é' e'\é' $é$é$é$ $1é /*é*/ [é] --é";
        for (end, _) in sql.char_indices() {
            for is_postgres in [false, true] {
                assert_eq!(String::from_iter(tokens(&sql[..end], is_postgres).map(|(_, text)| text)), sql[..end]);
            }
        }
    }

    #[test]
    fn statements_may_not_control_transactions() {
        assert!(check("/**/ BEGIN", false, false).unwrap_err().contains("db:transaction"));
        assert!(check("create table a (b); commit", true, true).is_err());
        assert!(check("create trigger t after insert on a begin select 1; end; select ';commit'", true, false).is_ok());
        assert!(check("create trigger t after insert on a begin select 1; end; end", true, false).is_err());
        assert!(check("create function f() returns int begin atomic select 1; end; select 1", true, true).is_ok());
        assert!(check("create procedure f() begin atomic end; end", true, true).is_err());
    }
}
