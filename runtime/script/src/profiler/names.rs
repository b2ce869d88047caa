//! Finds out which function a sampled frame is.

use std::borrow::Cow;
use std::rc::Rc;

use moai_assets::Vfs;
use moai_vm::{BUILT_IN_PREFIX, Frame, Source};

use crate::diagnostics::excerpt::read_script;
use crate::diagnostics::profile::function::Function;
use crate::diagnostics::profile::sampler::Sampler;
use crate::modules::MODULES;

/// The sampler forgets its functions when it has this many.
const MAX_KNOWN: usize = 20_000;

pub(super) fn function_at(sampler: &mut Sampler, vfs: &Vfs, frame: Frame) -> Rc<Function> {
    let Sampler { probe, functions, .. } = sampler;
    if functions.len() >= MAX_KNOWN {
        functions.clear();
    }
    let describe = || match probe.source(frame) {
        Source::Native(name) => Function::native(name),
        Source::File(file) => {
            let source = source_of(vfs, &file);
            Function::in_file(file, frame.first_line, source.as_deref())
        }
    };
    Rc::clone(functions.entry(frame).or_insert_with(|| Rc::new(describe())))
}

/// The text of a script, or of a file of the `moai.*` modules.
fn source_of(vfs: &Vfs, file: &str) -> Option<Cow<'static, str>> {
    let Some(name) = file.strip_prefix(BUILT_IN_PREFIX).map(str::trim_start) else {
        return read_script(vfs, file).map(Cow::Owned);
    };
    let modules = MODULES.iter().map(|module| (module.name, module.source));
    let parts = MODULES.iter().flat_map(|module| module.parts).map(|part| (part.name, part.source));
    modules.chain(parts).find(|&(other, _)| other == name).map(|(_, source)| source.into())
}
