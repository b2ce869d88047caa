// Preloaded into a game, it makes ALSA say that the device has gone: once, when the first sound is written.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>

long snd_pcm_writei(void *pcm, const char *bytes, unsigned long frames) {
    static int has_failed;
    for (unsigned long at = 0; at < frames && !has_failed; at++) {
        if (bytes[at]) {
            has_failed = 1;
            return -ENODEV;
        }
    }
    long (*real)(void *, const char *, unsigned long) = dlsym(RTLD_NEXT, "snd_pcm_writei");
    return real(pcm, bytes, frames);
}
