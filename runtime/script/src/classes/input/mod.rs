//! The input device and its sensors.

pub(crate) mod device;
pub(crate) mod key_code;
pub(crate) mod sensors;
pub(crate) mod touch_sensor;
