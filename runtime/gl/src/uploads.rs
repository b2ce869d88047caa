use std::cell::Ref;

use moai_render::Upload;

use crate::Error;

/// The GPU's copy of an upload, or `None` if making it has failed in an earlier frame. `make` gets any new data,
/// and the copy that they replace.
pub(crate) fn resident<T, G: 'static>(
    upload: &Upload<T>,
    make: impl FnOnce(T, Option<G>) -> Result<G, Error>,
) -> Result<Option<Ref<'_, G>>, Error> {
    if let Some(data) = upload.pending.take() {
        let old = upload.on_gpu.take().and_then(|old| old.downcast().ok());
        upload.on_gpu.replace(Some(Box::new(make(data, old.map(|old| *old))?)));
    }
    Ok(Ref::filter_map(upload.on_gpu.borrow(), |copy| copy.as_ref()?.downcast_ref()).ok())
}
