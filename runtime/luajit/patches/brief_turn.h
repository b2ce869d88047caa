/* Entering and leaving compiled code costs more than interpreting a few statements, so a coroutine that does little
** between yields is left to the interpreter. One that calls through the FFI is not: that is slow when interpreted. */
#define BRIEF_TURN_INSTRUCTIONS 64

static int ends_brief_turn(jit_State *J) {
  return J->fn->c.ffid == FF_coroutine_yield && !J->chain[IR_CALLXS] && J->cur.nins < REF_BASE + BRIEF_TURN_INSTRUCTIONS;
}

