/* LuaJIT for WebAssembly, as one unit, so that the interpreter can inline what it calls.
**
** LuaJIT's interpreter is written in assembly language, and there is none for WebAssembly. The files below take its
** place, and lj_vm.h is their contract. The parser, the collector and the libraries are LuaJIT's own, so a script means
** the same here as on the desktop, down to its error messages, its random numbers and the order of its tables. */
static int moai_usual_error_number(int number);

#include "ljamalg.c"

#include "support.c"
#include "entry.h"
#include "fast_functions.c"
#include "interpreter.c"
#include "entry.c"
#include "fast_calls.c"

#include "../heap.c"
#include "../key_order.c"
#include "../limits.c"
#include "../shortcuts.c"
