/* The profiler's view into one Lua state. runtime/luajit/src/probe.rs says what each exported function does.
**
** A sample interrupts the state's thread at any instruction, when registers and stack slots may hold anything. So a
** walk reads only Lua's stack, the machine's stack, and functions that it has found in the probe's own index.
**
** Nothing here allocates in Lua's heap or changes a Lua value, so a game cannot tell that a probe is there. */
#pragma once
#define LUA_LIB

#include <stdlib.h>
#include <string.h>

#include "lj_debug.h"
#include "lj_dispatch.h"
#include "lj_frame.h"
#include "lj_jit.h"
#include "lj_obj.h"

/* Calls that are further out than this are left out of a stack. It matches MAX_DEPTH in probe.rs. */
#define MAX_DEPTH 128
/* The runtime has about 2,000 functions in C and Rust. The rest is for the names of files. */
#define MAX_SOURCES 8192
#define MAX_NODES 65536
#define MAX_LOOPS 1024
/* Numbers of traces and of IR instructions have 16 bits. */
#define MAX_TRACES 65536
#define MAX_REFS 65536
#define NAME_SIZE 96

/* A source is a file, or a function that has no file. */
typedef struct {
  char *name;
  enum { SCRIPT, BUILT_IN, NATIVE } kind;
  uint32_t hash;
} Source;

/* The sources that every probe has. The time of a hidden function counts as its caller's. */
enum { HIDDEN, COLLECTOR, COMPILER, OTHER_FILES };

typedef struct {
  uint32_t source;
  /* The line where the function begins, and the line that is running. Both are 0 for a native function. */
  uint32_t first_line, line;
} Frame;

/* An entry of the index: a living prototype or C function. */
typedef struct {
  uintptr_t address;
  uint32_t source;
  int is_proto;
} Code;

/* A call that a trace has inlined. Calls are numbered from 1, and 0 stands for none. */
typedef struct {
  Frame frame;
  uint32_t caller;
} InlinedCall;

/* A run of machine code that comes from one call. `end` is an offset in the trace. */
typedef struct {
  uint32_t end, call;
} Span;

typedef struct {
  uintptr_t start;
  uint32_t size, stack_adjustment, span_count, exit_count;
  InlinedCall *calls;
  Span *spans;
  /* The offset of the code that leads to each exit. */
  uint32_t *exits;
} TraceMap;

/* What is known of the trace that is being compiled. */
typedef struct {
  InlinedCall *calls;
  uint32_t call_count, call_capacity;
  /* The calls that are under way, the outermost first, and the one that new IR instructions come from. */
  uint32_t open[MAX_DEPTH], depth, current;
  /* The instructions below this one have their call. */
  IRRef labelled;
  uint32_t call_of[MAX_REFS];
  uintptr_t end_of[MAX_REFS];
} Recording;

/* A loop that the compiler has failed at, and has not compiled since. A branch that it has failed at has an entry too:
** its `last_line` is 0, and `start` is as far as it got in the outermost function. */
typedef struct {
  Frame start, obstacle;
  /* Names from lj_traceerr.h and lj_bc.h. The second is empty unless a bytecode is the reason. */
  const char *reason, *bytecode;
  uint32_t last_line, failures, is_blacklisted;
} FailedLoop;

/* A node of the tree of sampled stacks. Node 0 is the root. */
typedef struct {
  uint32_t parent, source, first_line, samples;
} StackNode;

typedef struct {
  uintptr_t block;
  uint32_t source, line;
} Allocation;

/* The interrupted thread's registers. Only `stack` is set when the thread walks its own stack. */
typedef struct {
  uintptr_t instruction, stack, link;
  /* The interpreter's BASE and PC, and the register that keeps BASE while the interpreter calls a helper. */
  uintptr_t base, pc, saved_base;
} Registers;

typedef struct {
  /* The innermost first. */
  Frame frames[MAX_DEPTH];
  uint32_t depth;
  /* The walk ends at the first frame of a script, and keeps only that one. */
  int finds_script;
} Walk;

typedef struct Timer Timer;

typedef struct {
  /* NULL once the probe is detached. */
  global_State *g;
  /* Samples are dropped while the probe is paused, and while something that they read is being changed. */
  volatile int is_active, is_busy;
  Timer *timer;

  Source sources[MAX_SOURCES];
  uint32_t source_count;
  /* Sorted by address. */
  Code *index;
  size_t index_length, index_capacity;

  Recording recording;
  TraceMap *traces[MAX_TRACES];
  FailedLoop loops[MAX_LOOPS];
  uint32_t loop_count;

  StackNode nodes[MAX_NODES];
  uint32_t node_count, node_table[2 * MAX_NODES];
  /* The nodes that have samples. */
  uint32_t sampled[MAX_NODES];
  volatile uint32_t sampled_count;

  /* A hash table with linear probing. It is NULL unless allocations are tracked. */
  Allocation *allocations;
  size_t allocation_count, allocation_mask;
  lua_Alloc inner_allocator;
  void *inner_data;
} Probe;

/* A sample never runs beside the state's thread, so only the compiler could reorder what the two see. */
static inline void set_busy(Probe *probe, int is_busy) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  probe->is_busy = is_busy;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* The last entry of the index that is not above the address, or NULL. */
static inline Code *code_below(const Probe *probe, uintptr_t address) {
  size_t low = 0, high = probe->index_length;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (probe->index[middle].address <= address) low = middle + 1; else high = middle;
  }
  return low ? &probe->index[low - 1] : NULL;
}

static inline Code *code_at(const Probe *probe, const void *object) {
  Code *code = code_below(probe, (uintptr_t)object);
  return code && code->address == (uintptr_t)object ? code : NULL;
}

Frame moai_probe_frame(const Probe *probe, const Code *code, const BCIns *instruction);
void moai_probe_walk(const Probe *probe, const Registers *registers, Walk *walk);
void moai_probe_walk_recorded(const Probe *probe, Walk *walk);
void moai_probe_sample(Probe *probe, const Registers *registers);
int moai_probe_set_timer(Probe *probe, uint32_t microseconds);
int moai_probe_track_allocations(Probe *probe, int is_on);
