use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{Error, Expr, ImplItem, ItemImpl, LitStr, Path, Result, Token, Type};

use crate::{accessor, doc_constant, doc_text, function};

#[derive(Default)]
pub(crate) struct Options {
    extends: Vec<Path>,
    init: Option<Path>,
    new: Vec<Expr>,
    node: Option<Expr>,
    without: Vec<String>,
    constants: Vec<Path>,
    fields: Vec<(String, LitStr)>,
    part: Option<Type>,
    handle: Option<Type>,
    hidden: bool,
    singleton: bool,
}

impl Options {
    pub(crate) fn parse(&mut self, option: &ParseNestedMeta) -> Result<()> {
        let list = || {
            let mut paths = Vec::new();
            option.parse_nested_meta(|item| {
                paths.push(item.path);
                Ok(())
            })?;
            Ok::<_, Error>(paths)
        };
        match option.path.require_ident()?.to_string().as_str() {
            "extends" => self.extends = list()?,
            "init" => self.init = Some(option.value()?.parse()?),
            "new" => {
                let parts;
                syn::parenthesized!(parts in option.input);
                self.new.extend(parts.parse_terminated(Expr::parse, Token![,])?);
            }
            "node" => self.node = Some(option.value()?.parse()?),
            "constants" => self.constants = list()?,
            "without" => self.without = list()?.iter().map(|name| name.to_token_stream().to_string()).collect(),
            "fields" => option.parse_nested_meta(|field| {
                self.fields.push((field.path.require_ident()?.to_string(), field.value()?.parse()?));
                Ok(())
            })?,
            "part" => self.part = Some(option.value()?.parse()?),
            "handle" => self.handle = Some(option.value()?.parse()?),
            "hidden" => self.hidden = true,
            "singleton" => self.singleton = true,
            _ => return Err(option.error("unknown class option")),
        }
        Ok(())
    }

    /// Returns the function `new`, if the options `init`, `new` or `node` declare one.
    fn constructor(&self) -> Option<ImplItem> {
        let value = |part: &Expr| match part {
            Expr::Path(kind) if kind.path.get_ident().is_some() => quote!(#kind::default()),
            _ => quote!(#part),
        };
        let steps: TokenStream = (self.init.iter().map(|init| quote!(#init(world, id);)))
            .chain(self.new.iter().map(value).map(|part| quote!(world.add(id, #part);)))
            .chain(self.node.iter().map(value).map(|part| quote!(world.add_node_part(id, #part);)))
            .collect();
        (!steps.is_empty()).then(|| syn::parse_quote!(fn new(world: &mut World, id: Id) { #steps }))
    }

    /// Returns the first parameter of a getter, and that of a setter.
    fn accessor_parameters(&self) -> [TokenStream; 2] {
        match (&self.handle, &self.part) {
            (Some(handle), _) => [quote!(this: #handle), quote!(this: #handle)],
            (None, Some(part)) => [quote!(this: &#part), quote!(this: &mut #part)],
            (None, None) => [quote!(state: &mut State), quote!(state: &mut State)],
        }
    }
}

pub(crate) fn expand(options: &Options, mut block: ItemImpl) -> Result<TokenStream> {
    let class = block.self_ty.clone();
    let name = class.to_token_stream().to_string();
    let class_attributes = std::mem::take(&mut block.attrs);
    let doc = doc_text(&class_attributes);
    if doc.is_empty() {
        return Err(Error::new_spanned(&class, "a class needs a doc comment"));
    }
    let doc = doc_constant(&doc);

    block.items.extend(options.constructor());
    let (mut constants, mut functions, mut constructor, mut install) = (vec![], vec![], quote!(None), quote!(None));
    for item in &mut block.items {
        if let ImplItem::Macro(shorthand) = item {
            *item = ImplItem::Fn(accessor::expand(shorthand, options.accessor_parameters())?);
        }
        if let ImplItem::Fn(function) = item {
            function.vis = syn::parse_quote!(pub(crate));
        }
        match item {
            ImplItem::Const(constant) => {
                constant.vis = syn::parse_quote!(pub(crate));
                let (ident, doc) = (&constant.ident, doc_constant(&doc_text(&constant.attrs)));
                let name = ident.unraw().to_string();
                constants.push(quote!(bind::Constant { name: #name, doc: #doc, value: || bind::ToConstant::<bind::State>::to_constant(#class::#ident) }));
            }
            ImplItem::Fn(function) if function.sig.ident == "new" => {
                let context = function::Context::of(&function.sig).map(function::Context::argument);
                constructor = quote!(Some(|cx, id| #class::new(#context, id)));
            }
            ImplItem::Fn(function) if function.sig.ident == "install" => install = quote!(Some(#class::install)),
            ImplItem::Fn(function) => functions.push(function::expand(&class, function)?),
            other => return Err(Error::new_spanned(other, "a class has only constants and functions")),
        }
    }

    let Options { extends, without, constants: choices, hidden, singleton, .. } = options;
    let fields = options.fields.iter().map(|(name, kind)| quote!((#name, #kind)));
    let named_part = options.part.iter();
    Ok(quote! {
        #(#class_attributes)*
        #[allow(clippy::upper_case_acronyms)]
        pub(crate) struct #class;

        #[allow(non_snake_case, non_upper_case_globals, clippy::too_many_arguments, clippy::new_ret_no_self)]
        #[allow(clippy::wrong_self_convention)]
        #block

        const _: () = {
            use crate::bind;

            static CLASS: bind::Class = bind::Class {
                name: #name,
                doc: #doc,
                is_hidden: #hidden,
                is_singleton: #singleton,
                bases: &[#(<#extends as bind::Declared<bind::State>>::class),*],
                without: &[#(#without),*],
                fields: &[#(#fields),*],
                constants: &[#(#constants),*],
                choices: &[#(<#choices as bind::Choice>::constants),*],
                constructor: #constructor,
                install: #install,
                functions: &[#(#functions),*],
            };

            impl bind::Declared<bind::State> for #class {
                const NAME: &'static str = #name;

                fn class() -> &'static bind::Class {
                    &CLASS
                }
            }

            #(impl bind::Named for #named_part {
                const CLASS_NAME: &'static str = #name;
            })*
        };
    })
}
