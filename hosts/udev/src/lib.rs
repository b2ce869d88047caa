//! gilrs finds gamepads on Linux through libudev, and the usual bindings link it: the build would need its headers,
//! and on a machine without it no game would start. These load it at the first call. If that fails `udev_new` gives
//! null, which gilrs takes as an error, and it calls nothing else.
#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc, reason = "these are libudev's own functions")]

use std::ffi::{c_char, c_int, c_void};
use std::sync::LazyLock;

use libloading::Library;

pub type udev = c_void;
pub type udev_device = c_void;
pub type udev_enumerate = c_void;
pub type udev_list_entry = c_void;
pub type udev_monitor = c_void;
type Text = *const c_char;

macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($type),*) -> $result,)*
            _library: Library,
        }

        static FUNCTIONS: LazyLock<Option<Functions>> = LazyLock::new(|| {
            // SAFETY: libudev may be loaded at any time. The signatures are its header's, and it is never unloaded.
            unsafe {
                let library = Library::new("libudev.so.1").ok()?;
                Some(Functions { $($name: *library.get(stringify!($name).as_bytes()).ok()?,)* _library: library })
            }
        });

        $(pub unsafe fn $name($($argument: $type),*) -> $result {
            // SAFETY: the caller keeps libudev's rules, and each result is a pointer or an integer, which may be zero.
            unsafe { FUNCTIONS.as_ref().map_or(std::mem::zeroed(), |functions| (functions.$name)($($argument),*)) }
        })*
    };
}

functions! {
    fn udev_new() -> *mut udev;
    fn udev_ref(context: *mut udev) -> *mut udev;
    fn udev_unref(context: *mut udev) -> *mut udev;

    fn udev_list_entry_get_next(entry: *mut udev_list_entry) -> *mut udev_list_entry;
    fn udev_list_entry_get_name(entry: *mut udev_list_entry) -> Text;
    fn udev_list_entry_get_value(entry: *mut udev_list_entry) -> Text;

    fn udev_enumerate_new(context: *mut udev) -> *mut udev_enumerate;
    fn udev_enumerate_unref(search: *mut udev_enumerate) -> *mut udev_enumerate;
    fn udev_enumerate_add_match_subsystem(search: *mut udev_enumerate, subsystem: Text) -> c_int;
    fn udev_enumerate_add_match_property(search: *mut udev_enumerate, key: Text, value: Text) -> c_int;
    fn udev_enumerate_scan_devices(search: *mut udev_enumerate) -> c_int;
    fn udev_enumerate_get_list_entry(search: *mut udev_enumerate) -> *mut udev_list_entry;

    fn udev_device_new_from_syspath(context: *mut udev, path: Text) -> *mut udev_device;
    fn udev_device_ref(device: *mut udev_device) -> *mut udev_device;
    fn udev_device_unref(device: *mut udev_device) -> *mut udev_device;
    fn udev_device_get_action(device: *mut udev_device) -> Text;
    fn udev_device_get_devnode(device: *mut udev_device) -> Text;
    fn udev_device_get_syspath(device: *mut udev_device) -> Text;
    fn udev_device_get_property_value(device: *mut udev_device, key: Text) -> Text;
    fn udev_device_get_properties_list_entry(device: *mut udev_device) -> *mut udev_list_entry;

    fn udev_monitor_new_from_netlink(context: *mut udev, name: Text) -> *mut udev_monitor;
    fn udev_monitor_unref(monitor: *mut udev_monitor) -> *mut udev_monitor;
    fn udev_monitor_filter_add_match_subsystem_devtype(monitor: *mut udev_monitor, subsystem: Text, kind: Text) -> c_int;
    fn udev_monitor_enable_receiving(monitor: *mut udev_monitor) -> c_int;
    fn udev_monitor_get_fd(monitor: *mut udev_monitor) -> c_int;
    fn udev_monitor_receive_device(monitor: *mut udev_monitor) -> *mut udev_device;
}
