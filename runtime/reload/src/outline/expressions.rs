//! The walk over expressions.

use full_moon::ast::{
    Call, Expression, Field, FunctionArgs, FunctionCall, Index, Prefix, Suffix, TableConstructor, Var,
};

use super::scanner::{Scanner, span};
use super::{Name, Usage};

/// Lua limits nesting, but not the length of a chain such as `a + b + c`, which is as deep as it is long.
pub(super) const MAX_DEPTH: usize = 2000;

impl Scanner {
    pub(super) fn expressions<'a>(&mut self, list: impl IntoIterator<Item = &'a Expression>) {
        for expression in list {
            self.expression(expression);
            self.word(",");
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) {
        self.is_too_deep |= self.depth > MAX_DEPTH;
        if self.is_too_deep {
            return;
        }
        self.depth += 1;
        match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => {
                self.expression(lhs);
                self.token(binop.token());
                self.expression(rhs);
            }
            Expression::UnaryOperator { unop, expression } => {
                self.token(unop.token());
                self.expression(expression);
            }
            Expression::Parentheses { contained, expression } => {
                self.token(contained.tokens().0);
                self.expression(expression);
                self.token(contained.tokens().1);
            }
            Expression::Function(function) => self.function(function.body(), None, false),
            Expression::FunctionCall(call) => self.call(call),
            Expression::TableConstructor(table) => self.table(table),
            Expression::Number(token) | Expression::String(token) | Expression::Symbol(token) => self.token(token),
            Expression::Var(variable) => {
                if let Some(name) = self.variable(variable, Usage::Subscripted) {
                    self.mention(name, Usage::Taken);
                }
            }
            _ => unreachable!("LuaJIT has no other expression"),
        }
        self.depth -= 1;
    }

    pub(super) fn call(&mut self, call: &FunctionCall) {
        self.chain(call.prefix(), call.suffixes(), Usage::Subscripted);
    }

    /// Returns the name that it ends in, for the caller to mention. `a` in `a[i]` is mentioned as `when_subscripted`.
    pub(super) fn variable(&mut self, variable: &Var, when_subscripted: Usage) -> Option<Name> {
        match variable {
            Var::Name(name) => Some(self.resolve(name)),
            Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes(), when_subscripted),
            _ => unreachable!("LuaJIT has no other variable"),
        }
    }

    fn chain<'a>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        when_subscripted: Usage,
    ) -> Option<Name> {
        let mut last = None;
        match prefix {
            Prefix::Name(name) => last = Some(self.resolve(name)),
            Prefix::Expression(expression) => self.expression(expression),
            _ => unreachable!("LuaJIT has no other prefix"),
        }
        for suffix in suffixes {
            let usage = match suffix {
                Suffix::Call(Call::AnonymousCall(_)) => Usage::Called,
                Suffix::Index(Index::Brackets { .. }) => when_subscripted,
                _ => Usage::Indexed,
            };
            if let Some(name) = last {
                self.mention(name, usage);
            }
            last = self.suffix(suffix);
        }
        last
    }

    fn suffix(&mut self, suffix: &Suffix) -> Option<Name> {
        match suffix {
            Suffix::Index(Index::Dot { dot, name }) => {
                self.token(dot);
                return Some(self.field_name(name));
            }
            Suffix::Index(Index::Brackets { brackets, expression }) => {
                self.token(brackets.tokens().0);
                self.expression(expression);
                self.token(brackets.tokens().1);
                return self.quoted_name(expression);
            }
            Suffix::Call(Call::AnonymousCall(arguments)) => self.arguments(arguments),
            Suffix::Call(Call::MethodCall(call)) => {
                self.token(call.colon_token());
                let name = self.field_name(call.name());
                self.mention(name, Usage::Called);
                self.arguments(call.args());
            }
            _ => unreachable!("LuaJIT has no other suffix"),
        }
        None
    }

    /// The `x` of `t["x"]`.
    pub(super) fn quoted_name(&self, key: &Expression) -> Option<Name> {
        let Expression::String(token) = key else { return None };
        Some(Name::Key(self.text(span(token).start + 1..span(token).end - 1)))
    }

    fn arguments(&mut self, arguments: &FunctionArgs) {
        match arguments {
            FunctionArgs::Parentheses { parentheses, arguments } => {
                self.token(parentheses.tokens().0);
                self.expressions(arguments);
                self.token(parentheses.tokens().1);
            }
            FunctionArgs::String(token) => self.token(token),
            FunctionArgs::TableConstructor(table) => self.table(table),
            _ => unreachable!("LuaJIT has no other arguments"),
        }
    }

    fn table(&mut self, table: &TableConstructor) {
        self.token(table.braces().tokens().0);
        let label_start = self.frame.label_start;
        for field in table.fields() {
            self.frame.label_start = if matches!(field, Field::NoKey(_)) { label_start } else { self.frame.code.len() };
            let value = self.field_key(field);
            self.expressions([value]);
        }
        self.frame.label_start = label_start;
        self.token(table.braces().tokens().1);
    }

    /// Reads a field up to its value, and returns that.
    pub(super) fn field_key<'a>(&mut self, field: &'a Field) -> &'a Expression {
        match field {
            Field::ExpressionKey { brackets, key, value, .. } => {
                self.token(brackets.tokens().0);
                self.expression(key);
                self.token(brackets.tokens().1);
                value
            }
            Field::NameKey { key, value, .. } => {
                self.token(key);
                self.word("=");
                value
            }
            Field::NoKey(value) => value,
            _ => unreachable!("LuaJIT has no other field"),
        }
    }
}
