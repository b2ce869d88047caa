/* The small functions and symbols that LuaJIT expects beside its interpreter. */

/* Adding 2^52 + 2^51 leaves the rounded number, modulo 2^32, in the low half of the sum. */
int32_t lj_vm_tobit(double number) {
  TValue sum = { .n = number + 6755399441055744.0 };
  return (int32_t)sum.u32.lo;
}

int64_t lj_vm_num2int_check(double number) {
  int32_t whole = lj_vm_tobit(number);
  return (double)whole == number ? (int64_t)(uint32_t)whole : (int64_t)0x8000000080000000ull;
}

int64_t lj_vm_num2i64(double number) { return fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN; }

uint64_t lj_vm_num2u64(double number) {
  return (uint64_t)lj_vm_num2i64(number >= 0x1p63 ? number - 0x1p64 : number);
}

/* These are never called. The addresses of the first six say what to do with the result of a metamethod. The others go
** into LuaJIT's dispatch table, which our interpreter does not read. */
void lj_cont_cat(void) {}
void lj_cont_condf(void) {}
void lj_cont_condt(void) {}
void lj_cont_hook(void) {}
void lj_cont_nop(void) {}
void lj_cont_ra(void) {}
void lj_vm_IITERN(void) {}
void lj_vm_callhook(void) {}
void lj_vm_inshook(void) {}
void lj_vm_profhook(void) {}
void lj_vm_record(void) {}
void lj_vm_rethook(void) {}
char lj_vm_asm_begin[1];

/* A browser starts no programs, and Emscripten's C library lacks these two. */
FILE *popen(const char *command, const char *mode) {
  errno = ENOSYS;
  return NULL;
}

int pclose(FILE *pipe) {
  errno = ENOSYS;
  return -1;
}

/* Emscripten numbers errors as WASI does. Scripts compare them with the numbers that all desktops share. */
static int moai_usual_error_number(int number) {
  switch (number) {
  case EPERM: return 1;
  case ENOENT: return 2;
  case EBADF: return 9;
  case EACCES: return 13;
  case EEXIST: return 17;
  case ENOTDIR: return 20;
  case EISDIR: return 21;
  case EINVAL: return 22;
  default: return number;
  }
}
