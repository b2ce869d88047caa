//! The `#[class]` attribute. It is only for `moai-script`, whose `bind` module its output names.

mod accessor;
mod class;
mod function;

use proc_macro::TokenStream;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// Declares a Lua class from an `impl` block named after it. The block's items keep their Lua names, and their
/// doc comments and signatures become the reference and the annotations.
///
/// | Option | Meaning |
/// |---|---|
/// | `extends(A, B)` | Has the members of these classes too. |
/// | `without(a, B)` | Except for these. |
/// | `part = T` | An argument of type `Obj<T>` is described as this class. |
/// | `handle = T` | In a `getter!`, `this` is a `T` and not the part. |
/// | `init = f` | `Class.new()` first calls `f(world, id)`. |
/// | `new(T, value)` | `Class.new()` gives the object these parts. A type stands for its default value. |
/// | `node = T` | `Class.new()` makes the object a node, with this `NodePart`: a type or a value. |
/// | `constants(T, U)` | Has the constants of these `Choice` types. |
/// | `fields(a = "T")` | The runtime sets these fields, of these LuaLS types. |
/// | `hidden` | Has no global; it is only extended. |
/// | `singleton` | Has functions, and no instances. |
///
/// A function's first parameter is `cx: &mut Cx`, `state: &mut State` or `world: &mut World`, if it needs one. Only
/// `cx` reaches Lua. A parameter named `this` makes it a method. A method that needs only one part of its object takes `this: &T` or `this: &mut T`.
/// `fn new(cx, id: Id)` gives a new object its parts, where the options are not enough.
/// `fn install(cx: &mut Cx)` runs once, before any script.
///
/// Two shorthands declare a function that only reads a value or stores one. In them, `this` is the class's part. A
/// class that has no part uses `state`.
///
/// | Shorthand | Meaning |
/// |---|---|
/// | `getter!(getSpeed() -> speed: f32 = this.speed);` | Returns the value. The name of the result may be left out. |
/// | `setter!(setSpeed(speed: f32) => this.speed);` | Stores the argument in the field. |
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `#[or(value)]` | a parameter | It may be left out. The value may use earlier parameters. |
/// | `#[returns(a, b)]` | a function | Names its results. An object is named after its class by default. |
///
/// Compiled Lua calls a function through the FFI, which is several times faster, if the function does not take `cx`,
/// and all its results and its parameters but `this` are numbers or booleans. So take no more than the function needs.
#[proc_macro_attribute]
pub fn class(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut parsed = class::Options::default();
    let parser = syn::meta::parser(|option| parsed.parse(&option));
    syn::parse_macro_input!(options with parser);
    class::expand(&parsed, syn::parse_macro_input!(item)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The text as an expression. The web's runtime is downloaded, and never prints the reference, so there it is empty.
fn doc_constant(text: &str) -> proc_macro2::TokenStream {
    quote::quote!(if cfg!(target_family = "wasm") { "" } else { #text })
}

/// An item's doc comment, as one line.
fn doc_text(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}

/// Removes the attribute of this name, which only the macro understands.
fn take_attribute(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    let position = attributes.iter().position(|attribute| attribute.path().is_ident(name))?;
    Some(attributes.remove(position))
}
