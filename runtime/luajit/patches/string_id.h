/* The number that Lua 5.1 files a string under. */
static unsigned string_id(const char *text, unsigned length) {
  unsigned id = length, stride = length / 32 + 1, end;
  for (end = length; end >= stride; end -= stride) id ^= id * 32 + id / 4 + (unsigned char)text[end - 1];
  return id;
}
