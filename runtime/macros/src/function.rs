use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, FnArg, Ident, ImplItemFn, Pat, Result, ReturnType, Signature, Token, Type, TypeReference};

use crate::{doc_constant, doc_text, take_attribute};

struct Param {
    ident: Ident,
    kind: Type,
    default: Option<Expr>,
    /// What the function is given: the value that was read, or for a reference, the part of that object.
    argument: TokenStream,
    /// For a reference: the type of the part, and whether it is mutable.
    part: Option<(Type, bool)>,
}

impl Param {
    fn parse(input: &mut FnArg) -> Result<Self> {
        if let FnArg::Typed(typed) = input
            && let Pat::Ident(pattern) = &*typed.pat
        {
            let default = take_attribute(&mut typed.attrs, "or").map(|or| or.parse_args()).transpose()?;
            let ident = pattern.ident.clone();
            let (kind, argument, part) = match &*typed.ty {
                Type::Reference(TypeReference { mutability, elem: part, .. }) => {
                    let argument = quote!(&#mutability cx.world[#ident]);
                    (syn::parse_quote!(bind::Obj<#part>), argument, Some((*part.clone(), mutability.is_some())))
                }
                kind => (kind.clone(), quote!(#ident), None),
            };
            return Ok(Self { ident, kind, default, argument, part });
        }
        Err(Error::new_spanned(input, "a parameter needs a plain name"))
    }

    fn is_receiver(&self) -> bool {
        self.lua_name() == "this"
    }

    fn lua_name(&self) -> String {
        lua_case(&self.ident)
    }

    fn description(&self) -> TokenStream {
        let (name, kind) = (self.lua_name(), &self.kind);
        let default = self.default.as_ref().map(|default| default.to_token_stream().to_string());
        let default = default.map_or(quote!(None), |text| quote!(Some(#text)));
        quote!(bind::Param { name: #name, kind: <#kind as bind::Described<bind::State>>::TYPE, default: #default })
    }

    fn read_from_lua(&self) -> TokenStream {
        let (Self { ident, kind, default, .. }, name) = (self, self.lua_name());
        match default {
            Some(default) => quote!(let #ident: #kind = cx.optional(&mut position, #name, #default)?;),
            None => quote!(let #ident: #kind = cx.required(&mut position, #name)?;),
        }
    }

    fn is_fast(&self) -> TokenStream {
        let (kind, name) = (&self.kind, if self.is_receiver() { quote!(IS_FAST_RECEIVER) } else { quote!(IS_FAST) });
        quote!(<#kind as bind::Arg<bind::State>>::#name)
    }

    fn read_fast(&self) -> TokenStream {
        let Self { ident, kind, default, .. } = self;
        let default = default.as_ref().map_or(quote!(None), |default| quote!(Some(#default)));
        match self.is_receiver() {
            true => quote!(let #ident: #kind = bind::Arg::of_receiver(cx, call.receiver?)?;),
            false => quote!(let #ident: #kind = bind::Arg::read_fast(&mut call, #default)?;),
        }
    }
}

/// `x_scale` becomes `xScale`.
fn lua_case(ident: &Ident) -> String {
    let name = ident.unraw().to_string();
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// What a function may take as its first parameter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    Cx,
    State,
    World,
}

impl Context {
    pub(crate) fn of(signature: &Signature) -> Option<Self> {
        let FnArg::Typed(first) = signature.inputs.first()? else { return None };
        let Type::Reference(reference) = &*first.ty else { return None };
        // A method's own part may be of any type, and a particle's is named `State` too.
        let is_receiver = matches!(&*first.pat, Pat::Ident(pattern) if pattern.ident == "this");
        match reference.elem.to_token_stream().to_string().as_str() {
            _ if is_receiver => None,
            "Cx" => Some(Self::Cx),
            "State" => Some(Self::State),
            "World" => Some(Self::World),
            _ => None,
        }
    }

    pub(crate) fn argument(self) -> TokenStream {
        if self == Self::World { quote!(&mut cx.world) } else { quote!(cx) }
    }
}

/// The `bind::Function` for a function, whose macro attributes are removed.
pub(crate) fn expand(class: &Type, function: &mut ImplItemFn) -> Result<TokenStream> {
    let doc = doc_text(&function.attrs);
    if doc.is_empty() {
        return Err(Error::new_spanned(&function.sig.ident, "a Lua function needs a doc comment"));
    }
    let doc = doc_constant(&doc);
    let result_names = match take_attribute(&mut function.attrs, "returns") {
        Some(names) => {
            names.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)?.iter().map(lua_case).collect()
        }
        None => Vec::new(),
    };
    let takes_cx = Context::of(&function.sig) == Some(Context::Cx);
    let context = Vec::from_iter(Context::of(&function.sig).map(Context::argument));
    let params = function.sig.inputs.iter_mut().skip(context.len()).map(Param::parse).collect::<Result<Vec<_>>>()?;
    let result = match &function.sig.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, kind) => quote!(#kind),
    };

    let ident = &function.sig.ident;
    let (name, owner) = (ident.unraw().to_string(), class.to_token_stream().to_string());
    let is_method = params.first().is_some_and(Param::is_receiver);
    let descriptions = params.iter().filter(|param| !param.is_receiver()).map(Param::description);
    let reads = params.iter().map(Param::read_from_lua);
    let arguments: Vec<_> = params.iter().map(|param| &param.argument).collect();
    let fast = if takes_cx { quote!(None) } else { fast_path(quote!(#class::#ident), &context, &params, &result) };
    Ok(quote!(bind::Function {
        owner: #owner,
        name: #name,
        doc: #doc,
        is_method: #is_method,
        params: &[#(#descriptions),*],
        result: <#result as bind::Described<bind::State>>::TYPE,
        result_names: &[#(#result_names),*],
        call: |cx| {
            #[allow(unused)]
            let mut position = 1;
            #(#reads)*
            let result = #class::#ident(#(#context,)* #(#arguments),*);
            bind::Results::push(result, cx)
        },
        fast: #fast,
    }))
}

/// Returns a function's fast path, which is `None` unless the types of all its parameters and results allow one.
fn fast_path(function: TokenStream, context: &[TokenStream], params: &[Param], result: &TokenStream) -> TokenStream {
    let (conditions, kinds) = (params.iter().map(Param::is_fast), params.iter().map(|param| &param.kind));
    // A part is looked up once, where the ordinary path checks its object first.
    let is_part = |param: &&Param| param.is_receiver() && param.part.is_some();
    let reads = params.iter().filter(|param| !is_part(param)).map(Param::read_fast);
    let arguments = params.iter().map(|param| match &param.part {
        Some((part, true)) if param.is_receiver() => quote!(cx.world.get_mut::<#part>(call.receiver?)?),
        Some((part, false)) if param.is_receiver() => quote!(cx.world.get::<#part>(call.receiver?)?),
        _ => param.argument.clone(),
    });
    quote!(if #(#conditions &&)* <#result as bind::Results<bind::State>>::IS_FAST
        && bind::fit_in_fast_call(&[#(<#kinds as bind::Described<bind::State>>::TYPE),*])
    {
        Some(|#[allow(unused)] cx, receiver, given, buffer| {
            let mut call = bind::FastCall::<bind::State>::new(receiver, given, buffer);
            #(#reads)*
            let result = #function(#(#context,)* #(#arguments),*);
            let outcome = bind::Results::put_fast(result, &mut call);
            Some(call.finish(outcome))
        })
    } else {
        None
    })
}
