/* Runs LuaJIT's bytecode. lj_bc.h lists the instructions, and lj_frame.h shows the layout of the stack. */

/* Added to an opcode while a debug hook is set, so that the `switch` takes its `default`. */
#define HOOKED 0x100

/* WebAssembly has no loop with two entries, and a compiler pays for one with a second `switch` in each pass. So every
** jump backwards goes through the top of the main loop, with one of these in place of an opcode. */
enum { DO_CALL = BC__MAX, DO_RETURN, DO_CONCATENATE };
#define GO_BACK(step) { passed = (Passed){ values, count, link }, opcode = step; goto dispatch; }
#define TAKE_PASSED() (values = passed.values, count = passed.count, link = passed.link)

/* What such a jump carries. It is kept in memory, which leaves the registers to what every instruction uses. */
typedef struct Passed { TValue *values; uint32_t count; Link link; } Passed;

#define NEXT goto next

#define A (base + bc_a(ins))
#define B (base + bc_b(ins))
#define C (base + bc_c(ins))
#define D (base + bc_d(ins))
#define CONSTANT(index) gcref(((const GCRef *)constants)[~(ptrdiff_t)(index)])
#define RUNNING (&frame_gc(base - 1)->fn)
#define UPVALUE(index) (&gcref(RUNNING->l.uvptr[index])->uv)
/* One store of both halves. A processor stalls when it loads a whole value that was just stored in halves. */
#define tagged(tag, object) ((uint64_t)(tag) << 32 | (uintptr_t)(object))
#define constants_of(function) mref(funcproto(function)->k, cTValue)

/* Before a call that may fail, run the collector or call a hook; and after one that may move the stack or set a hook. */
#define SAVE() (frame->pc = pc, L->base = base)
#define RELOAD() (base = L->base, hooked = g->hookmask & HOOK_EVENTMASK ? HOOKED : 0)
#define COLLECT_IF_DUE() if (LJ_UNLIKELY(g->gc.total >= g->gc.threshold)) lj_gc_step_fixtop(L), RELOAD()

/* A test is always followed by a jump. */
#define BRANCH(condition) { ins = *pc++; if (condition) pc += bc_j(ins); NEXT; }

#define COMPARE(name, condition) \
  case BC_##name: \
    if (LJ_LIKELY(tvisnum(A) && tvisnum(D))) { double x = numV(A), y = numV(D); BRANCH(condition) } \
    goto compare_slowly;

#define ARITHMETIC_ON(name, first, second, are_numbers, formula) \
  case BC_##name: \
    left = first, right = second; \
    if (LJ_UNLIKELY(!(are_numbers))) goto calculate_slowly; \
    { double x = numV(left), y = numV(right); A->n = formula; } \
    NEXT;
#define ARITHMETIC(name, formula) \
  ARITHMETIC_ON(name##VN, B, constants + bc_c(ins), tvisnum(left), formula) \
  ARITHMETIC_ON(name##NV, constants + bc_c(ins), B, tvisnum(right), formula) \
  ARITHMETIC_ON(name##VV, B, C, tvisnum(left) && tvisnum(right), formula)

#define BITWISE(name, first, second, formula) \
  case BC_##name: \
    left = first, right = second; \
    if (LJ_UNLIKELY(!(tvisnum(left) && tvisnum(right)))) SAVE(), lj_meta_bitop(L, A, left, right, bc_op(ins)); \
    { uint32_t x = lj_vm_tobit(numV(left)), y = lj_vm_tobit(numV(right)); A->n = (int32_t)(formula); } \
    NEXT;

static LJ_AINLINE TValue *find_field(GCtab *table, GCstr *name) {
  Node *node = hashstr(table, name);
  do {
    if (node->key.u64 == tagged(LJ_TSTR, name)) return &node->val;
  } while ((node = nextnode(node)));
  return NULL;
}

static LJ_AINLINE TValue *find_element(GCtab *table, cTValue *key) {
  uint32_t index;
  if (!tvisnum(key)) return NULL;
  index = lj_vm_tobit(numV(key));
  return index < table->asize && (int32_t)index == numV(key) ? arrayslot(table, index) : NULL;
}

static LJ_AINLINE int lacks_metamethod(GCtab *table, MMS method) {
  GCtab *metatable = tabref(table->metatable);
  return !metatable || metatable->nomm & 1u << method;
}

/* Follows a short chain of `__index` tables, as a method call does. Returns null for anything else. */
static LJ_AINLINE cTValue *find_inherited(global_State *g, GCtab *metatable, GCstr *name) {
  for (int depth = 0; metatable && depth < 4; depth++) {
    cTValue *index = find_field(metatable, mmname_str(g, MM_index)), *value;
    if (!index || !tvistab(index)) break;
    value = find_field(tabV(index), name);
    if (value && !tvisnil(value)) return value;
    metatable = tabref(tabV(index)->metatable);
  }
  return NULL;
}

/* Sets a `pairs` loop's key and value. The loop's control variable is a position in the array, and then in the nodes. */
static LJ_AINLINE int advance_pairs(TValue *key) {
  GCtab *table = tabV(key - 2);
  uint32_t position = key[-1].u32.lo;
  for (; position < table->asize; position++) {
    if (tvisnil(arrayslot(table, position))) continue;
    key[0].n = position, key[1] = *arrayslot(table, position), key[-1].u32.lo = position + 1;
    return 1;
  }
  for (; position - table->asize <= table->hmask; position++) {
    Node *node = noderef(table->node) + (position - table->asize);
    if (tvisnil(&node->val)) continue;
    key[0] = node->key, key[1] = node->val, key[-1].u32.lo = position + 1;
    return 1;
  }
  return 0;
}

static LJ_AINLINE int is_in_range(cTValue *loop, double index) {
  return (int32_t)loop[FORL_STEP].u32.hi < 0 ? index >= numV(loop + FORL_STOP) : index <= numV(loop + FORL_STOP);
}

static LJ_AINLINE void copy_values(TValue *to, cTValue *from, uint32_t count, uint32_t wanted) {
  uint32_t i = 0;
  for (; i < count && i < wanted; i++) to[i] = from[i];
  for (; i < wanted; i++) setnilV(to + i);
}

static LJ_NOINLINE void call_instruction_hook(CFrame *frame, const BCIns *pc) {
  global_State *g = G(frame->L);
  int is_counted_out;
  if (hook_active(g)) return;
  is_counted_out = g->hookmask & (LUA_MASKLINE | LUA_MASKCOUNT) && --g->hookcount == 0;
  if (is_counted_out || g->hookmask & LUA_MASKLINE || (g->hookmask & LUA_MASKRET && bc_isret(bc_op(pc[-1]))))
    lj_dispatch_ins(frame->L, pc);
}

static LJ_NOINLINE int return_to_c(CFrame *frame, cTValue *values, uint32_t count, Link link) {
  lua_State *L = frame->L;
  uint32_t wanted = frame->results ? frame->results - 1 : count, given = count < wanted ? count : wanted;
  copy_values(L->base - 1, values, given, given);
  L->top = L->base - 1 + given;
  L->base = base_before(L->base, link);
  if (wanted > given) lj_state_checkstack(L, wanted - given);
  for (; given < wanted; given++) setnilV(L->top++);
  L->cframe = frame->previous;
  G(L)->vmstate = ~LJ_VMST_C;
  return 0;
}

static LJ_NOINLINE int interpret(CFrame *frame, Start start, TValue *values, Link link) {
  lua_State *const L = frame->L;
  global_State *const g = G(L);
  TValue *base, *slot, operands[2];
  const BCIns *pc;
  cTValue *constants, *left, *right;
  BCIns ins;
  GCfunc *function;
  GCtab *table;
  GCstr *name;
  /* Of the arguments or results at `values`. */
  uint32_t count = (uint32_t)(L->top - values), hooked, opcode;

  RELOAD();
  setvmstate(g, INTERP);
  volatile Passed passed = { values, count, link };
  opcode = start == START_WITH_CALL ? DO_CALL : DO_RETURN;

  for (;;) {
  dispatch:
    switch (opcode) {
    case DO_CALL: TAKE_PASSED(); goto call;
    case DO_RETURN: TAKE_PASSED(); goto return_values;
    case DO_CONCATENATE: slot = passed.values; goto concatenate;
    default:
      L->base = base;
      call_instruction_hook(frame, pc);
      RELOAD();
      opcode = bc_op(ins);
      goto dispatch;

    /* Tests */

    COMPARE(ISLT, x < y) COMPARE(ISGE, !(x < y)) COMPARE(ISLE, x <= y) COMPARE(ISGT, !(x <= y))
    case BC_ISEQV: case BC_ISNEV: {
      int is_negated = bc_op(ins) == BC_ISNEV;
      left = A, right = D;
      if (tvisnum(left) && tvisnum(right)) BRANCH((numV(left) == numV(right)) != is_negated)
      if (itype(left) != itype(right)) BRANCH(is_negated)
      if (tvispri(left) || left->u32.lo == right->u32.lo) BRANCH(!is_negated)
      if (!has_own_metatable(left) || lacks_metamethod((GCtab *)gcV(left), MM_eq)) BRANCH(is_negated)
      SAVE();
      values = lj_meta_equal(L, gcV(left), gcV(right), is_negated);
      goto branch_or_call;
    }
    case BC_ISEQS: { int is_same = tvisstr(A) && gcV(A) == CONSTANT(bc_d(ins)); BRANCH(is_same) }
    case BC_ISNES: { int is_same = tvisstr(A) && gcV(A) == CONSTANT(bc_d(ins)); BRANCH(!is_same) }
    /* Every value that is not a number is stored as a NaN. */
    case BC_ISEQN: { int is_same = A->n == constants[bc_d(ins)].n; BRANCH(is_same) }
    case BC_ISNEN: { int is_same = A->n == constants[bc_d(ins)].n; BRANCH(!is_same) }
    case BC_ISEQP: { int is_same = itype(A) == ~bc_d(ins); BRANCH(is_same) }
    case BC_ISNEP: { int is_same = itype(A) == ~bc_d(ins); BRANCH(!is_same) }
    case BC_ISTC: left = D; if (tvistruecond(left)) *A = *left; BRANCH(tvistruecond(left))
    case BC_ISFC: left = D; if (!tvistruecond(left)) *A = *left; BRANCH(!tvistruecond(left))
    case BC_IST: left = D; BRANCH(tvistruecond(left))
    case BC_ISF: left = D; BRANCH(!tvistruecond(left))
    case BC_ISTYPE: case BC_ISNUM:
      if (bc_op(ins) == BC_ISNUM ? tvisnum(A) : itype(A) + bc_d(ins) == 0) NEXT;
      SAVE();
      lj_meta_istype(L, bc_a(ins), bc_d(ins));
      RELOAD();
      NEXT;

    /* Operators */

    case BC_MOV: *A = *D; NEXT;
    case BC_NOT: { int is_false = !tvistruecond(D); setboolV(A, is_false); NEXT; }
    case BC_LEN:
      if (tvistab(D)) A->n = lj_tab_len(tabV(D));
      else if (tvisstr(D)) A->n = strV(D)->len;
      else { SAVE(); values = lj_meta_len(L, D); goto call_binary_metamethod; }
      NEXT;
    ARITHMETIC_ON(UNM, D, D, tvisnum(left), -x)
    ARITHMETIC(ADD, x + y) ARITHMETIC(SUB, x - y) ARITHMETIC(MUL, x * y) ARITHMETIC(DIV, x / y)
    ARITHMETIC(MOD, x - floor(x / y) * y)
    ARITHMETIC_ON(POW, B, C, tvisnum(left) && tvisnum(right), pow(x, y))
    BITWISE(BNOT, D, D, ~x) BITWISE(BAND, B, C, x & y) BITWISE(BOR, B, C, x | y) BITWISE(BXOR, B, C, x ^ y)
    BITWISE(BSHL, B, C, x << (y & 31)) BITWISE(BSHR, B, C, x >> (y & 31)) BITWISE(BSAR, B, C, (int32_t)x >> (y & 31))
    case BC_CAT:
      slot = C;
      goto concatenate;

    /* Constants */

    case BC_KSTR: A->u64 = tagged(LJ_TSTR, CONSTANT(bc_d(ins))); NEXT;
    case BC_KSHORT: A->n = (int16_t)bc_d(ins); NEXT;
    case BC_KNUM: *A = constants[bc_d(ins)]; NEXT;
    case BC_KPRI: A->u64 = tagged(~bc_d(ins), 0); NEXT;
    case BC_KNIL: for (slot = A; slot <= D; slot++) setnilV(slot); NEXT;

    /* Upvalues and closures */

    case BC_UGET: *A = *uvval(UPVALUE(bc_d(ins))); NEXT;
    case BC_USETN: *uvval(UPVALUE(bc_a(ins))) = constants[bc_d(ins)]; NEXT;
    case BC_USETP: setpriV(uvval(UPVALUE(bc_a(ins))), ~bc_d(ins)); NEXT;
    case BC_USETV: case BC_USETS: {
      GCupval *upvalue = UPVALUE(bc_a(ins));
      slot = uvval(upvalue);
      if (bc_op(ins) == BC_USETV) *slot = *D;
      else setstrV(L, slot, gco2str(CONSTANT(bc_d(ins))));
      if (isblack(obj2gco(upvalue)) && upvalue->closed && tviswhite(slot)) lj_gc_barrieruv(g, slot);
      NEXT;
    }
    case BC_UCLO:
      if (gcref(L->openupval)) lj_func_closeuv(L, A);
      pc += bc_j(ins);
      NEXT;
    case BC_FNEW:
      SAVE();
      function = lj_func_newL_gc(L, gco2pt(CONSTANT(bc_d(ins))), &RUNNING->l);
      RELOAD();
      A->u64 = tagged(LJ_TFUNC, function);
      NEXT;

    /* Tables */

    case BC_TNEW: {
      /* The largest size that fits the operand stands for a larger one. */
      uint32_t elements = bc_d(ins) & 0x7ff;
      SAVE();
      COLLECT_IF_DUE();
      table = lj_tab_new(L, elements == 0x7ff ? 0x801 : elements, bc_d(ins) >> 11);
      A->u64 = tagged(LJ_TTAB, table);
      NEXT;
    }
    case BC_TDUP:
      SAVE();
      COLLECT_IF_DUE();
      table = lj_tab_dup(L, gco2tab(CONSTANT(bc_d(ins))));
      A->u64 = tagged(LJ_TTAB, table);
      NEXT;
    case BC_GGET:
      settabV(L, operands, tabref(RUNNING->l.env));
      left = operands, name = gco2str(CONSTANT(bc_d(ins)));
      goto get_field;
    case BC_TGETS:
      /* Fields are often read one after another, and this small loop is cheaper than the main one. */
      while (tvistab(B) && (right = find_field(tabV(B), gco2str(CONSTANT(bc_c(ins))))) && LJ_LIKELY(!tvisnil(right))) {
        *A = *right;
        ins = *pc++, opcode = bc_op(ins) | hooked;
        if (opcode != BC_TGETS) goto dispatch;
      }
      left = B, name = gco2str(CONSTANT(bc_c(ins)));
    get_field:
      if (LJ_LIKELY(tvistab(left))) {
        right = find_field(tabV(left), name);
        if (LJ_LIKELY(right && !tvisnil(right))) { *A = *right; NEXT; }
        if (lacks_metamethod(tabV(left), MM_index)) { setnilV(A); NEXT; }
      }
      if (has_own_metatable(left) && (right = find_inherited(g, tabref(gcV(left)->gch.metatable), name))) {
        *A = *right;
        NEXT;
      }
      setstrV(L, operands + 1, name);
      right = operands + 1;
      goto get_slowly;
    case BC_TGETV:
      left = B, right = C;
      if (LJ_LIKELY(tvistab(left) && (slot = find_element(tabV(left), right)) && !tvisnil(slot))) { *A = *slot; NEXT; }
      if (!tvisstr(right)) goto get_slowly;
      name = strV(right);
      goto get_field;
    case BC_TGETB:
      left = B;
      if (LJ_LIKELY(tvistab(left) && bc_c(ins) < tabV(left)->asize && !tvisnil(slot = arrayslot(tabV(left), bc_c(ins))))) {
        *A = *slot;
        NEXT;
      }
      operands[1].n = bc_c(ins), right = operands + 1;
      goto get_slowly;
    case BC_TGETR: {
      int32_t index = lj_num2int(numV(C));
      right = lj_tab_getint(tabV(B), index);
      *A = *(right ? right : niltv(L));
      NEXT;
    }
    case BC_GSET:
      settabV(L, operands, tabref(RUNNING->l.env));
      left = operands, name = gco2str(CONSTANT(bc_d(ins)));
      goto set_field;
    case BC_TSETS:
      left = B, name = gco2str(CONSTANT(bc_c(ins)));
    set_field:
      if (LJ_LIKELY(tvistab(left) && (slot = find_field(table = tabV(left), name)))) {
        table->nomm = 0;
        if (LJ_LIKELY(!tvisnil(slot) || lacks_metamethod(table, MM_newindex))) goto store;
      }
      setstrV(L, operands + 1, name);
      right = operands + 1;
      goto set_slowly;
    case BC_TSETB:
      operands[1].n = bc_c(ins), right = operands + 1;
      goto set_element;
    case BC_TSETV:
      right = C;
    set_element:
      left = B;
      if (LJ_LIKELY(tvistab(left) && (slot = find_element(table = tabV(left), right)))) {
        if (LJ_LIKELY(!tvisnil(slot) || lacks_metamethod(table, MM_newindex))) goto store;
      }
      if (!tvisstr(right)) goto set_slowly;
      name = strV(right);
      goto set_field;
    case BC_TSETR: {
      int32_t index = lj_num2int(numV(C));
      SAVE();
      table = tabV(B);
      slot = lj_tab_setint(L, table, index);
    store:
      *slot = *A;
      lj_gc_anybarriert(L, table);
      NEXT;
    }
    case BC_TSETM: {
      uint32_t first = constants[bc_d(ins)].u32.lo;
      table = tabV(A - 1), count = frame->value_count - 1;
      if (count && first + count > table->asize) SAVE(), lj_tab_reasize(L, table, first + count);
      copy_values(arrayslot(table, first), A, count, count);
      lj_gc_anybarriert(L, table);
      NEXT;
    }

    /* Calls */

    case BC_ITERC:
      values = A + 1, count = 2, link = (Link)pc;
      values[-1] = values[-4], values[0] = values[-3], values[1] = values[-2];
      goto call;
    case BC_CALLM: values = A + 1, count = bc_c(ins) + frame->value_count - 1, link = (Link)pc; goto call;
    case BC_CALL: values = A + 1, count = bc_c(ins) - 1, link = (Link)pc; goto call;
    case BC_CALLMT: case BC_CALLT:
      values = A + 1, count = bc_d(ins) - 1 + (bc_op(ins) == BC_CALLMT ? frame->value_count : 0);
      if (LJ_UNLIKELY(!tvisfunc(values - 1))) SAVE(), lj_meta_call(L, values - 1, values + count++);
      function = funcV(values - 1), link = link_of(base);
      if ((link & FRAME_TYPEP) == FRAME_VARG) base = base_before(base, link), link = link_of(base);
      copy_values(base, values, count, count);
      setframe_gc(base - 1, obj2gco(function), LJ_TFUNC);
      goto enter;
    case BC_VARG: {
      ptrdiff_t first = base_before(base, link_of(base)) + bc_c(ins) - base;
      count = first < -1 ? (uint32_t)(-1 - first) : 0;
      if (!bc_b(ins)) {
        frame->value_count = count + 1;
        if (LJ_UNLIKELY(A + count > tvref(L->maxstack))) SAVE(), L->top = A, lj_state_growstack(L, count), RELOAD();
      }
      copy_values(A, base + first, count, bc_b(ins) ? bc_b(ins) - 1 : count);
      NEXT;
    }
    case BC_RETM: values = A, count = bc_d(ins) + frame->value_count - 1, link = link_of(base); goto return_values;
    case BC_RET: case BC_RET0: case BC_RET1: values = A, count = bc_d(ins) - 1, link = link_of(base); goto return_values;

    /* Loops and jumps */

    case BC_FORI:
      if (LJ_UNLIKELY(!are_numbers(A, 3))) SAVE(), lj_meta_for(L, A);
      A[FORL_EXT] = A[FORL_IDX];
      if (!is_in_range(A, numV(A + FORL_IDX))) pc += bc_j(ins);
      NEXT;
    case BC_FORL: case BC_IFORL: {
      double index = A[FORL_IDX].n + A[FORL_STEP].n;
      A[FORL_EXT].n = A[FORL_IDX].n = index;
      if (LJ_LIKELY(is_in_range(A, index))) pc += bc_j(ins);
      NEXT;
    }
    case BC_ITERL: case BC_IITERL:
      if (!tvisnil(A)) A[-1] = *A, pc += bc_j(ins);
      NEXT;
    /* The compiler has guessed that this loop uses `next`. If it does not, the loop becomes an ordinary one. */
    case BC_ISNEXT:
      if (tvisfunc(A - 3) && funcV(A - 3)->c.ffid == FF_next && tvistab(A - 2) && tvisnil(A - 1)) {
        A[-1].u32.lo = 0, A[-1].u32.hi = LJ_KEYINDEX;
      } else {
        setbc_op(pc - 1, BC_JMP);
        setbc_op(pc + bc_j(ins), BC_ITERC);
      }
      pc += bc_j(ins);
      NEXT;
    case BC_ITERN: { int has_next = advance_pairs(A); BRANCH(has_next) }
    case BC_LOOP: case BC_ILOOP: NEXT;
    case BC_JMP: pc += bc_j(ins); NEXT;
    }

    /* Metamethods. LuaJIT's helpers either do the work, or put a call on the stack and return its arguments. */

  compare_slowly:
    SAVE();
    values = lj_meta_comp(L, A, D, bc_op(ins));
  branch_or_call:
    if ((uintptr_t)values <= 1) BRANCH(values)
    goto call_binary_metamethod;

  calculate_slowly:
    SAVE();
    values = lj_meta_arith(L, A, left, right, bc_op(ins));
    if (!values) NEXT;
    goto call_binary_metamethod;

  /* Joins the values from B to `slot`. */
  concatenate:
    SAVE();
    values = slot == B ? NULL : lj_meta_cat(L, slot, (int)(slot - B));
    RELOAD();
    if (values) goto call_binary_metamethod;
    *A = *B;
    NEXT;

  get_slowly:
    SAVE();
    right = lj_meta_tget(L, left, right);
    if (right) { *A = *right; NEXT; }
    values = L->top;
    goto call_binary_metamethod;

  set_slowly:
    SAVE();
    slot = lj_meta_tset(L, left, right);
    if (slot) { *slot = *A; NEXT; }
    values = L->top, values[2] = *A, count = 3;
    goto call_metamethod;

  call_binary_metamethod:
    count = 2;
  call_metamethod:
    setframe_pc(values - 2, pc);
    link = link_between(base, values, FRAME_CONT);

  /* Calls the value below `values`, which returns through `link`. */
  call:
    if (LJ_UNLIKELY(!tvisfunc(values - 1))) {
      frame->pc = (const BCIns *)link, L->base = base;
      lj_meta_call(L, values - 1, values + count++);
    }
    function = funcV(values - 1), base = values;
    link_of(base) = link;

  /* Begins `function`, whose frame is ready, and whose arguments are at the base. */
  enter:
    pc = mref(function->l.pc, const BCIns);
    ins = *pc++;
    if (LJ_UNLIKELY(hooked) && g->hookmask & LUA_MASKCALL) {
      SAVE(), L->top = base + count;
      lj_dispatch_call(L, pc);
      frame->pc = NULL;
      RELOAD(), count = (uint32_t)(L->top - base);
    }
    if (LJ_LIKELY(isluafunc(function))) {
      uint32_t parameters = funcproto(function)->numparams, is_variadic = bc_op(ins) >= BC_FUNCV;
      uint32_t slots = bc_a(ins) + (is_variadic ? count + 1 : 0);
      if (LJ_UNLIKELY(base + slots > tvref(L->maxstack))) {
        frame->pc = pc + 1, L->base = base, L->top = base + count;
        lj_state_growstack(L, slots);
        RELOAD();
      }
      constants = constants_of(function);
      if (LJ_UNLIKELY(is_variadic)) {
        /* The function gets a second frame above its arguments, and its named parameters move there. */
        values = base, base += count + 1;
        setframe_gc(base - 1, obj2gco(function), LJ_TFUNC);
        link_of(base) = link_between(values, base, FRAME_VARG);
        for (uint32_t i = 0; i < count && i < parameters; i++) base[i] = values[i], setnilV(values + i);
      }
      for (; count < parameters; count++) setnilV(base + count);
      NEXT;
    }

    L->base = base, L->top = base + count;
    if (LJ_UNLIKELY(base + count + LUA_MINSTACK > tvref(L->maxstack))) {
      frame->pc = (const BCIns *)link;
      lj_state_growstack(L, LUA_MINSTACK);
      RELOAD();
    }
    if (bc_op(ins) < BC__MAX) {
      int results;
      g->vmstate = ~LJ_VMST_C;
      results = function->c.f(L);
      setgcref(g->cur_L, obj2gco(L));
      if (results < 0) return LUA_YIELD;
      setvmstate(g, INTERP);
      RELOAD();
      values = L->top - results, count = results;
      goto return_values;
    }

    frame->pc = (const BCIns *)link;
    switch (function->c.ffid) {
    case FF_pcall:
      if (count < 1) break;
      values = base + 1;
      goto call_protected;
    case FF_xpcall:
      if (count < 2 || !tvisfunc(base + 1)) break;
      /* LuaJIT looks for the handler in the first slot. */
      operands[0] = base[0], base[0] = base[1], base[1] = operands[0];
      values = base + 2;
    call_protected:
      count -= (uint32_t)(values - base);
      link = link_between(base, values, hook_active(g) ? FRAME_PCALLH : FRAME_PCALL);
      GO_BACK(DO_CALL)
    case FF_coroutine_yield:
      if (!cframe_canyield(L->cframe)) break;
      L->cframe = NULL, L->status = LUA_YIELD;
      return LUA_YIELD;
    }
    for (;;) {
      int results = run_fast_function(L, function, base, count);
      if (LJ_UNLIKELY(results == USE_HANDLER)) {
        int outcome = function->c.f(L);
        RELOAD(), count = (uint32_t)(L->top - base);
        if (outcome == FFH_RETRY) continue;
        if (outcome == FFH_TAILCALL) {
          /* The handler has put another value in the function's slot. */
          values = base;
          base = (link & FRAME_TYPE) == FRAME_LUA ? base - 1 - bc_a(((BCIns *)link)[-1]) : base_before(base, link);
          GO_BACK(DO_CALL)
        }
        results = outcome - 1;
      }
      RELOAD();
      values = base - 1, count = results;
      break;
    }

  /* Returns `values` from the function at the base, through `link`. They may begin in that function's own slot. */
  return_values:
    if (LJ_LIKELY((link & FRAME_TYPE) == FRAME_LUA)) {
      pc = (const BCIns *)link, ins = pc[-1];
      frame->value_count = count + 1;
      if (LJ_LIKELY(bc_b(ins) == 2 && count)) base[-1] = *values;
      else copy_values(base - 1, values, count, bc_b(ins) ? bc_b(ins) - 1 : count);
      base -= 1 + bc_a(ins);
      constants = constants_of(RUNNING);
      NEXT;
    }
    switch (link & FRAME_TYPEP) {
    case FRAME_C: case FRAME_CP:
      L->base = base;
      return return_to_c(frame, values, count, link);
    case FRAME_VARG:
      base = base_before(base, link), link = link_of(base);
      GO_BACK(DO_RETURN)
    case FRAME_PCALL: case FRAME_PCALLH:
      base = base_before(base, link), link = link_of(base);
      setboolV(--values, 1), count++;
      GO_BACK(DO_RETURN)
    }

    /* A metamethod has returned. Finish the instruction that called it. */
    {
      ASMFunction continuation = frame_contf(base - 1);
      left = count ? values : niltv(L), slot = base - 2;
      pc = frame_contpc(base - 1), ins = pc[-1];
      base = base_before(base, link);
      constants = constants_of(RUNNING);
      if (continuation == lj_cont_ra) *A = *left;
      if (continuation == lj_cont_condt) BRANCH(tvistruecond(left))
      if (continuation == lj_cont_condf) BRANCH(!tvistruecond(left))
      if (continuation == lj_cont_cat) { *slot = *left, values = slot; GO_BACK(DO_CONCATENATE) }
    }

  next:
    ins = *pc++;
    opcode = bc_op(ins) | hooked;
  }
}

#undef A
#undef B
#undef C
#undef D
