//! Finds the uniforms that GLSL declares. The GPU cannot say, since it drops those that are not used, and there may be
//! no GPU.

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    /// As it is written, such as `vec2`.
    pub kind: String,
    /// `None` if it is not an array, and `Some(None)` if its length is not a plain number.
    pub length: Option<Option<usize>>,
}

impl Declaration {
    /// Returns how many numbers one element has, or `None` for a sampler, a struct or a macro.
    pub fn components(&self) -> Option<usize> {
        Some(match self.kind.as_str() {
            "float" | "int" | "bool" => 1,
            "vec2" | "ivec2" | "bvec2" => 2,
            "vec3" | "ivec3" | "bvec3" => 3,
            "vec4" | "ivec4" | "bvec4" | "mat2" => 4,
            "mat3" => 9,
            "mat4" => 16,
            _ => return None,
        })
    }

    pub fn is_sampler(&self) -> bool {
        self.kind == "sampler2D"
    }
}

/// Splits GLSL into words, comments and single characters, which together are the whole source.
pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, is_in_word) = (rest.chars().next()?, |c: char| c.is_ascii_alphanumeric() || c == '_');
        let end = match rest.get(..2) {
            Some("//") => rest.find(['\n', '\r']),
            Some("/*") => rest[2..].find("*/").map(|end| end + 4),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}

pub(super) fn uniforms(source: &str) -> Vec<Declaration> {
    let is_code = |token: &&str| !(token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*"));
    let tokens: Vec<_> = tokens(source).filter(is_code).collect();
    let statements = tokens.split(|&token| token == "uniform").skip(1);
    statements.filter_map(|rest| rest.split(|&token| token == ";").next()).flat_map(declarations).collect()
}

/// Reads what is between `uniform` and its semicolon, such as `lowp vec2 a, b[3]`.
fn declarations(statement: &[&str]) -> Vec<Declaration> {
    let mut depth = 0;
    let is_separator = |&token: &&str| {
        depth += i32::from(token == "(") - i32::from(token == ")");
        token == "," && depth == 0
    };
    let declarators: Vec<_> = statement.split(is_separator).collect();
    let declarators = declarators.into_iter().map(|declarator| {
        let declarator = declarator.split(|&token| token == "=").next().unwrap_or_default();
        let (words, brackets) =
            declarator.split_at(declarator.iter().position(|&token| token == "[").unwrap_or(declarator.len()));
        (
            words,
            (!brackets.is_empty()).then(|| if let ["[", length, "]"] = brackets { length.parse().ok() } else { None }),
        )
    });
    // Any precision comes before the type.
    let Some(([.., kind, _], _)) = declarators.clone().next() else { return Vec::new() };
    let declare = |(words, length): (&[&str], _)| {
        Some(Declaration { name: words.last()?.to_string(), kind: kind.to_string(), length })
    };
    declarators.filter_map(declare).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uniforms_are_found_with_their_types_and_lengths() {
        let source = "// uniform float old;\nuniform LOWP vec2 a, b [3]; varying vec4 c;\n#if X\nuniform/* */Light d[N + 1];uniform ;";
        let found: Vec<_> =
            uniforms(source).into_iter().map(|it| format!("{} {} {:?}", it.kind, it.name, it.length)).collect();
        assert_eq!(found, ["vec2 a None", "vec2 b Some(Some(3))", "Light d Some(None)"]);
    }
}
