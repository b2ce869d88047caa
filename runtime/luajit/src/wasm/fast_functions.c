/* The library functions that LuaJIT leaves to its interpreter, and calls fast functions.
**
** Each also has a handler in LuaJIT's library. That handler is called for whatever is not done here: it raises an
** error, does the work, or converts the arguments and asks for another try. */

#define USE_HANDLER (-1)

#define has_own_metatable(value) (tvistab(value) || tvisudata(value))

static int resume_coroutine(lua_State *L, lua_State *thread, TValue *arguments, int is_wrapped) {
  ptrdiff_t count = L->top - arguments;
  TValue *given = thread->top, *results;
  int status, is_dead = thread->status > LUA_YIELD || (thread->status == LUA_OK && given == thread->base);
  if (thread->cframe || is_dead || given + count > tvref(thread->maxstack)) return USE_HANDLER;
  for (ptrdiff_t i = 0; i < count; i++) given[i] = arguments[i];
  thread->top = given + count;
  L->top = arguments;

  status = lj_vm_resume(thread, given, 0, 0);
  setgcref(G(L)->cur_L, obj2gco(L));
  setvmstate(G(L), INTERP);
  if (status > LUA_YIELD) {
    if (is_wrapped) lj_ffh_coroutine_wrap_err(L, thread);
    setboolV(L->base - 1, 0);
    L->base[0] = *--thread->top;
    return 2;
  }
  count = thread->top - thread->base;
  lj_state_checkstack(L, (MSize)count);
  thread->top = thread->base;
  results = L->base - 1;
  if (!is_wrapped) setboolV(results++, 1);
  for (ptrdiff_t i = 0; i < count; i++) results[i] = thread->base[i];
  return (int)count + !is_wrapped;
}

/* The arguments are a string, a number, and perhaps another number. */
static int substring(lua_State *L, uint32_t count) {
  GCstr *text = strV(L->base);
  int32_t length = (int32_t)text->len, first = lj_num2int(numV(L->base + 1));
  int32_t last = count > 2 ? lj_num2int(numV(L->base + 2)) : -1;
  if (first < 0) first += length + 1;
  if (last < 0) last += length + 1;
  if (first < 1) first = 1;
  if (last > length) last = length;
  lj_gc_check(L);
  text = lj_str_new(L, strdata(text) + first - 1, first <= last ? last - first + 1 : 0);
  setstrV(L, L->base - 1, text);
  return 1;
}

static int convert_string(lua_State *L, SBuf *(*convert)(SBuf *, GCstr *)) {
  GCstr *text;
  lj_gc_check(L);
  text = lj_buf_tostr(convert(lj_buf_tmp_(L), strV(L->base)));
  setstrV(L, L->base - 1, text);
  return 1;
}

static int push_metatable(lua_State *L, cTValue *value, TValue *result) {
  GCtab *metatable = tabref(has_own_metatable(value) ? gcV(value)->gch.metatable : basemt_obj(G(L), value));
  cTValue *stand_in = metatable ? lj_tab_getstr(metatable, mmname_str(G(L), MM_metatable)) : niltv(L);
  if (!metatable || (stand_in && !tvisnil(stand_in))) *result = *stand_in;
  else settabV(L, result, metatable);
  return 1;
}

static LJ_AINLINE int are_numbers(cTValue *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (!tvisnum(values + i)) return 0;
  return count > 0;
}

#define REQUIRE(condition) if (LJ_UNLIKELY(!(condition))) return USE_HANDLER
#define REQUIRE_NUMBERS(least) REQUIRE(count >= least && are_numbers(base, least))
#define RETURN_NUMBER(value) return result->n = (value), 1
#define RETURN_BITS(value) RETURN_NUMBER((int32_t)(value))
#define BITS(position) ((uint32_t)lj_vm_tobit(numV(base + (position))))

#define MATH_OF_ONE(name, function) case FF_math_##name: REQUIRE_NUMBERS(1); RETURN_NUMBER(function(numV(base)));
#define MATH_OF_TWO(name) case FF_math_##name: REQUIRE_NUMBERS(2); RETURN_NUMBER(name(numV(base), numV(base + 1)));
#define MATH_OF_MANY(name, keeps) \
  case FF_math_##name: { \
    REQUIRE(are_numbers(base, count)); \
    double best = numV(base); \
    for (uint32_t i = 1; i < count; i++) best = best keeps numV(base + i) ? best : numV(base + i); \
    RETURN_NUMBER(best); \
  }
#define BITS_OF_MANY(name, combine) \
  case FF_bit_##name: { \
    REQUIRE(are_numbers(base, count)); \
    uint32_t bits = BITS(0); \
    for (uint32_t i = 1; i < count; i++) bits = bits combine BITS(i); \
    RETURN_BITS(bits); \
  }

/* Runs a function on the values from `L->base` to `L->top`. Its results begin in the function's own slot, below those
** values, and it returns their number. The stack may move. */
static LJ_AINLINE int run_fast_function(lua_State *L, GCfunc *function, TValue *base, uint32_t count) {
  TValue *result = base - 1;
  switch (function->c.ffid) {
  case FF_assert:
    REQUIRE(count > 0 && tvistruecond(base));
    for (uint32_t i = 0; i < count; i++) result[i] = base[i];
    return (int)count;
  case FF_type:
    REQUIRE(count > 0);
    *result = function->c.upvalue[itypemap(base)];
    return 1;
  case FF_next: {
    REQUIRE(count > 0 && tvistab(base));
    int found = lj_tab_next(tabV(base), count > 1 ? base + 1 : niltv(L), result);
    REQUIRE(found >= 0);
    if (!found) setnilV(result);
    return found + 1;
  }
  case FF_pairs: case FF_ipairs:
    REQUIRE(count > 0 && tvistab(base));
    result[0] = function->c.upvalue[0];
    if (function->c.ffid == FF_pairs) setnilV(result + 2);
    else result[2].n = 0;
    return 3;
  case FF_ipairs_aux: {
    REQUIRE(count > 1 && tvistab(base) && tvisnum(base + 1));
    double next = numV(base + 1) + 1;
    int32_t index = lj_vm_tobit(next);
    cTValue *value = lj_tab_getint(tabV(base), index);
    if (!value || tvisnil(value)) return 0;
    result[0].n = next;
    result[1] = *value;
    return 2;
  }
  case FF_getmetatable:
    REQUIRE(count > 0);
    return push_metatable(L, base, result);
  case FF_rawget:
    REQUIRE(count > 1 && tvistab(base));
    *result = *lj_tab_get(L, tabV(base), base + 1);
    return 1;
  case FF_tonumber:
    REQUIRE(count == 1 && tvisnum(base));
    RETURN_NUMBER(numV(base));
  case FF_tostring:
    REQUIRE(count > 0 && tvisstr(base));
    *result = *base;
    return 1;
  case FF_coroutine_resume:
    REQUIRE(count > 0 && tvisthread(base));
    return resume_coroutine(L, threadV(base), base + 1, 0);
  case FF_coroutine_wrap_aux:
    return resume_coroutine(L, threadV(&function->c.upvalue[0]), base, 1);

  MATH_OF_ONE(abs, fabs) MATH_OF_ONE(floor, floor) MATH_OF_ONE(ceil, ceil) MATH_OF_ONE(sqrt, sqrt)
  MATH_OF_ONE(log10, log10) MATH_OF_ONE(exp, exp) MATH_OF_ONE(sin, sin) MATH_OF_ONE(cos, cos) MATH_OF_ONE(tan, tan)
  MATH_OF_ONE(asin, asin) MATH_OF_ONE(acos, acos) MATH_OF_ONE(atan, atan)
  MATH_OF_ONE(sinh, sinh) MATH_OF_ONE(cosh, cosh) MATH_OF_ONE(tanh, tanh)
  MATH_OF_TWO(atan2) MATH_OF_TWO(pow) MATH_OF_TWO(fmod)
  MATH_OF_MANY(min, <) MATH_OF_MANY(max, >)
  case FF_math_log:
    REQUIRE(count == 1 && tvisnum(base));
    RETURN_NUMBER(log(numV(base)));
  case FF_math_ldexp:
    REQUIRE_NUMBERS(2);
    RETURN_NUMBER(ldexp(numV(base), (int)fmax(fmin(numV(base + 1), 1e5), -1e5)));
  case FF_math_frexp: {
    int exponent = 0;
    REQUIRE_NUMBERS(1);
    result[0].n = frexp(numV(base), &exponent);
    result[1].n = exponent;
    return 2;
  }
  case FF_math_modf:
    REQUIRE_NUMBERS(1);
    result[1].n = modf(numV(base), &result[0].n);
    return 2;

  BITS_OF_MANY(band, &) BITS_OF_MANY(bor, |) BITS_OF_MANY(bxor, ^)
  case FF_bit_tobit: REQUIRE_NUMBERS(1); RETURN_BITS(BITS(0));
  case FF_bit_bnot: REQUIRE_NUMBERS(1); RETURN_BITS(~BITS(0));
  case FF_bit_bswap: REQUIRE_NUMBERS(1); RETURN_BITS(lj_bswap(BITS(0)));
  case FF_bit_lshift: REQUIRE_NUMBERS(2); RETURN_BITS(BITS(0) << (BITS(1) & 31));
  case FF_bit_rshift: REQUIRE_NUMBERS(2); RETURN_BITS(BITS(0) >> (BITS(1) & 31));
  case FF_bit_arshift: REQUIRE_NUMBERS(2); RETURN_BITS((int32_t)BITS(0) >> (BITS(1) & 31));
  case FF_bit_rol: REQUIRE_NUMBERS(2); RETURN_BITS(__builtin_rotateleft32(BITS(0), BITS(1)));
  case FF_bit_ror: REQUIRE_NUMBERS(2); RETURN_BITS(__builtin_rotateright32(BITS(0), BITS(1)));

  case FF_string_sub:
    REQUIRE(count > 1 && tvisstr(base) && are_numbers(base + 1, count > 2 ? 2 : 1));
    return substring(L, count);
  case FF_string_reverse: REQUIRE(count > 0 && tvisstr(base)); return convert_string(L, lj_buf_putstr_reverse);
  case FF_string_lower: REQUIRE(count > 0 && tvisstr(base)); return convert_string(L, lj_buf_putstr_lower);
  case FF_string_upper: REQUIRE(count > 0 && tvisstr(base)); return convert_string(L, lj_buf_putstr_upper);
  default:
    return USE_HANDLER;
  }
}
