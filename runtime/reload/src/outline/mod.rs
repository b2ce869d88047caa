//! What a patch needs to know of a file: its functions, its variables and the steps of its top level.

mod effects;
mod expressions;
mod scanner;
mod statements;
mod top_level;

use std::ops::Range;
use std::thread;

use full_moon::LuaVersion;

use self::scanner::Scanner;
use crate::hooks::Hook;

/// The index of the function that is the file itself.
pub(crate) const TOP_LEVEL: usize = 0;

/// Larger files are data, and restart the game when they change.
const MAX_SOURCE_BYTES: usize = 2 << 20;
/// The parser recurses, with large frames. Only the pages that it touches are ever committed.
const PARSER_STACK_BYTES: usize = 256 << 20;

/// Stands for some code without its comments and layout, and with a blank for each function in it.
pub(crate) type Digest = u64;

#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) source: Vec<u8>,
    /// Parents come before their children.
    pub(crate) functions: Vec<Function>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) mentions: Vec<Mention>,
    pub(crate) items: Vec<Item>,
    /// In the order of their positions.
    pub(crate) hooks: Vec<(usize, Hook)>,
}

#[derive(Default)]
pub(crate) struct Function {
    pub(crate) name: Option<String>,
    pub(crate) line: usize,
    /// What leads up to it in its statement, which tells it from its siblings.
    pub(crate) label: Digest,
    pub(crate) code: Digest,
    pub(crate) children: Vec<usize>,
    /// The variables that it takes from outside, in the order that Lua numbers them.
    pub(crate) upvalues: Vec<usize>,
    pub(crate) locals: Vec<usize>,
}

pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) owner: usize,
    /// For a local of the top level that is in no loop: what it is called in every version of the file.
    pub(crate) key: Option<String>,
    pub(crate) is_captured: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Local(usize),
    /// A global, or a field of any table. They are not told apart, since `module` turns one into the other.
    Key(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// The value itself is taken, and may be kept.
    Taken,
    Indexed,
    /// As `t` is in `t[key]`, which may read any of its fields.
    Subscripted,
    Called,
    Written,
}

pub(crate) struct Mention {
    pub(crate) name: Name,
    pub(crate) usage: Usage,
    pub(crate) function: usize,
    pub(crate) line: usize,
    /// In a `while` or `repeat` loop of that function.
    pub(crate) is_repeated: bool,
}

/// A step of the top level. The blocks of `if` and `do` are opened up, and so are table constructors.
pub(crate) struct Item {
    pub(crate) line: usize,
    pub(crate) code: Digest,
    pub(crate) functions: Vec<usize>,
    pub(crate) mentions: Range<usize>,
    /// `None` for code with effects, which a patch can neither run nor take back.
    pub(crate) definition: Option<Definition>,
}

/// Gives one variable or field a value, and does nothing else.
pub(crate) struct Definition {
    pub(crate) target: Target,
    /// The same in every version of the file.
    pub(crate) key: String,
    pub(crate) kind: ValueKind,
    /// The initialiser's source, or a function's from after its opening parenthesis.
    pub(crate) source: Range<usize>,
    pub(crate) source_line: usize,
    pub(crate) stretch: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Target {
    /// As Lua code.
    pub(crate) path: String,
    /// For a field, the path of its table.
    pub(crate) holder: Option<String>,
    /// The last name in the path.
    pub(crate) name: Option<Name>,
    /// The other names in it.
    pub(crate) way: Vec<Name>,
    /// For a field of a constructor, the item of that table.
    pub(crate) table: Option<usize>,
}

impl Target {
    /// The variable that the path begins with. Fields of constructors are left out, since they go with their tables.
    pub(crate) fn root(&self) -> Option<&Name> {
        self.way.first().or(self.name.as_ref()).filter(|_| self.table.is_none())
    }

    /// Whether it has no name of its own, and goes by that of its list. A change to it is an edit of the list.
    pub(crate) fn is_entry(&self) -> bool {
        self.name.as_ref().is_some_and(|name| self.way.contains(name))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Plain,
    Function {
        is_method: bool,
        has_parameters: bool,
    },
    /// Its fields are the items that follow.
    Table,
    /// It calls `require`, which is safe to do late but cannot be undone.
    Module,
}

impl Outline {
    pub(crate) fn of(source: &[u8]) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!("it is larger than {} MiB", MAX_SOURCE_BYTES >> 20));
        }
        thread::scope(|scope| {
            let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, || parse(source));
            parser.map_err(|cause| cause.to_string())?.join().unwrap_or_else(|_| Err("the parser has failed".into()))
        })
    }

    pub(crate) fn text_of<'a>(&'a self, name: &'a Name) -> &'a str {
        match name {
            Name::Local(variable) => &self.variables[*variable].name,
            Name::Key(key) => key,
        }
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = (usize, &Definition)> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.definition.as_ref()?)))
    }
}

fn parse(source: &[u8]) -> Result<Outline, String> {
    let start = start_of_code(source);
    // The parser wants UTF-8, and ASCII in names. Positions stay the same, and text is taken from the source.
    let masked = source.iter().enumerate().map(|(position, &byte)| match byte {
        b'\n' => '\n',
        _ if position < start => ' ',
        0x80.. => '_',
        _ => char::from(byte),
    });
    let parsed = full_moon::parse_fallible(&masked.collect::<String>(), LuaVersion::luajit()).into_result();
    let ast = parsed.map_err(|errors| {
        format!("the patcher cannot read line {}", errors.first().map_or(1, |error| error.range().0.line()))
    })?;
    Scanner::new(source).file(ast.nodes(), start)
}

/// Past a byte order mark and a `#!` line.
fn start_of_code(source: &[u8]) -> usize {
    let mut rest = source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source);
    if rest.starts_with(b"#") {
        rest = rest.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
    }
    source.len() - rest.len()
}
