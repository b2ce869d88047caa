/* Runs on the build machine, and writes a header that describes Lua's libraries: `generate ff|lib FILE...`.
** LuaJIT's `buildvm` does this too, but only for a processor for which it has assembly code. */
#include "host/buildvm.h"

int main(int count, char **arguments) {
  BuildCtx context = { .fp = stdout, .args = arguments + 2 };
  if (count < 3) return 2;
  context.mode = strcmp(arguments[1], "ff") ? BUILD_libdef : BUILD_ffdef;
  emit_lib(&context);
  return 0;
}
