//! HTTP, for `MOAIHttpTask` and `moai.http`.

pub(crate) mod http_task;
pub(crate) mod requests;
