//! Loads ALSA when a game first uses sound, so that a game starts on a machine without it.
//!
//! The audio crates call ALSA's functions by name. This module defines each name as a jump to the real function, so
//! the linker has no need of the library. A name that is missing here makes the program depend on the library again,
//! which `tests/shipping/runtimes.rs` notices.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Release};

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

/// `RTLD_NEXT`: the libraries after this program. So `LD_PRELOAD` can replace a function, as if ALSA were linked.
const LATER_LIBRARIES: isize = -1;

/// Fails if the library cannot be used. Nothing may call ALSA until this has succeeded.
pub(super) fn load() -> Result<(), &'static libloading::Error> {
    static LIBRARY: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(|| {
        // SAFETY: ALSA may be loaded at any time, and it is never unloaded.
        unsafe { Library::open(Some("libasound.so.2"), RTLD_NOW | RTLD_GLOBAL) }.and_then(find_functions)
    });
    LIBRARY.as_ref().map(drop)
}

#[cfg(target_arch = "x86_64")]
macro_rules! jump_through {
    ($address:path) => {
        std::arch::naked_asm!("jmp qword ptr [rip + {}]", sym $address)
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! jump_through {
    ($address:path) => {
        std::arch::naked_asm!("adrp x16, {0}", "ldr x16, [x16, :lo12:{0}]", "br x16", sym $address)
    };
}

macro_rules! functions {
    ($($name:ident)*) => {
        $(mod $name {
            pub(super) static ADDRESS: super::AtomicUsize = super::AtomicUsize::new(0);

            // SAFETY: a jump leaves the arguments and the return address as they are, whatever the signature.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            extern "C" fn $name() {
                jump_through!(ADDRESS)
            }
        })*

        fn find_functions(library: Library) -> Result<Library, libloading::Error> {
            // SAFETY: `dlsym` takes this handle, and it is never closed.
            let later = ManuallyDrop::new(unsafe { Library::from_raw(LATER_LIBRARIES as *mut _) });
            // SAFETY: the symbol is read only as an address.
            $($name::ADDRESS.store(*unsafe { later.get::<usize>(stringify!($name).as_bytes()) }?, Release);)*
            Ok(library)
        }
    };
}

functions! {
    snd_config_update snd_config_update_free_global snd_lib_error_set_local snd_output_buffer_open snd_output_close
    snd_output_putc snd_output_puts snd_output_vprintf snd_pcm_avail_delay snd_pcm_bytes_to_frames snd_pcm_close
    snd_pcm_format_physical_width snd_pcm_get_params snd_pcm_hw_params snd_pcm_hw_params_any
    snd_pcm_hw_params_can_resume snd_pcm_hw_params_copy snd_pcm_hw_params_current snd_pcm_hw_params_free
    snd_pcm_hw_params_get_buffer_size_max snd_pcm_hw_params_get_channels_max snd_pcm_hw_params_get_channels_min
    snd_pcm_hw_params_get_period_size snd_pcm_hw_params_get_period_size_max snd_pcm_hw_params_get_period_size_min
    snd_pcm_hw_params_get_rate_max snd_pcm_hw_params_get_rate_min snd_pcm_hw_params_malloc snd_pcm_hw_params_set_access
    snd_pcm_hw_params_set_buffer_size_near snd_pcm_hw_params_set_channels snd_pcm_hw_params_set_format
    snd_pcm_hw_params_set_period_size_near snd_pcm_hw_params_set_rate snd_pcm_hw_params_supports_audio_ts_type
    snd_pcm_hw_params_test_channels snd_pcm_hw_params_test_format snd_pcm_hw_params_test_rate snd_pcm_info
    snd_pcm_info_free snd_pcm_info_get_stream snd_pcm_info_malloc snd_pcm_open snd_pcm_pause snd_pcm_poll_descriptors
    snd_pcm_poll_descriptors_count snd_pcm_poll_descriptors_revents snd_pcm_prepare snd_pcm_resume snd_pcm_start
    snd_pcm_state snd_pcm_status snd_pcm_status_get_audio_htstamp snd_pcm_status_get_htstamp snd_pcm_status_get_state
    snd_pcm_status_get_trigger_htstamp snd_pcm_status_set_audio_htstamp_config snd_pcm_status_sizeof snd_pcm_sw_params
    snd_pcm_sw_params_current snd_pcm_sw_params_free snd_pcm_sw_params_malloc snd_pcm_sw_params_set_avail_min
    snd_pcm_sw_params_set_start_threshold snd_pcm_sw_params_set_tstamp_mode snd_pcm_sw_params_set_tstamp_type
    snd_pcm_writei
}
