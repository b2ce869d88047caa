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

/// Returns the first word of each statement, in lower case.
pub(super) fn first_words(sql: &str, is_postgres: bool) -> impl Iterator<Item = String> {
    let mut is_at_start = true;
    tokens(sql, is_postgres).filter(|(token, _)| *token != Token::Blank).filter_map(move |(token, text)| {
        let was_at_start = std::mem::replace(&mut is_at_start, token == Token::Semicolon);
        (was_at_start && !is_at_start).then(|| text.to_ascii_lowercase())
    })
}

/// Refuses SQL that begins or ends a transaction, since the next user of the connection would inherit that.
pub(super) fn check(sql: &str, is_script: bool, is_postgres: bool) -> Result<(), String> {
    if sql.contains('\0') {
        return Err("the SQL has a zero byte in it".into());
    }
    let mut words = first_words(sql, is_postgres).enumerate().take(if is_script { usize::MAX } else { 1 }).peekable();
    if words.peek().is_none() && !is_script {
        return Err("the SQL has no statement in it".into());
    }
    // After a semicolon, `end` also closes the body of a trigger.
    let controls = |(position, word): &(usize, String)| {
        matches!(word.as_str(), "begin" | "start" | "commit" | "rollback" | "abort" | "savepoint")
            || (word == "end" && *position == 0)
    };
    words.find(controls).map_or(Ok(()), |(_, word)| Err(format!("use db:transaction, and not '{word}' in SQL")))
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
    }
}
