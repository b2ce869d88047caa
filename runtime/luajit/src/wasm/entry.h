#include <setjmp.h>

/* One entry from C into the interpreter. LuaJIT reads the fields before `landing` at the offsets in lj_frame.h. */
typedef struct CFrame {
  /* Where the error handler is on the Lua stack, or 0. */
  int32_t error_handler;
  /* The results that the caller wants, plus one. 0 is all of them, and a negative number is a position on the stack. */
  int32_t results;
  void *previous;
  lua_State *L;
  /* The instruction after the one that is running. It is stored only before something that may fail or call a hook. */
  const BCIns *pc;
  /* How many values the last call or `...` has left, plus one. */
  uint32_t value_count;
  jmp_buf landing;
} CFrame;

LJ_STATIC_ASSERT(offsetof(CFrame, results) == CFRAME_OFS_NRES && offsetof(CFrame, previous) == CFRAME_OFS_PREV);
LJ_STATIC_ASSERT(offsetof(CFrame, L) == CFRAME_OFS_L && offsetof(CFrame, pc) == CFRAME_OFS_PC);
LJ_STATIC_ASSERT(offsetof(CFrame, value_count) == CFRAME_OFS_MULTRES);

/* A frame's link says where to return: it is the caller's next instruction, or the distance to the caller's base with
** a `FRAME_` type in its low bits. */
typedef int32_t Link;

#define link_of(base) ((base)[-1].fr.tp.ftsz)
#define link_between(caller, callee, type) ((Link)((char *)(callee) - (char *)(caller)) + (type))
#define base_before(base, link) ((TValue *)((char *)(base) - ((link) & ~FRAME_TYPEP)))

typedef enum Start { START_WITH_CALL, START_WITH_RETURN } Start;

/* Runs Lua until the frame's function returns, which gives 0, or until the coroutine yields, which gives `LUA_YIELD`.
** It begins by calling the function below `values`, or by returning them from the function at `L->base`. The values
** end at `L->top`. */
static int interpret(CFrame *frame, Start start, TValue *values, Link link);
