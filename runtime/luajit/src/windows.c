/* Versions of the C functions behind Lua's io and os that behave on Windows as they do on Linux and macOS, so that a
 * game that was made on one system runs on the others. build.rs has LuaJIT call these. */
#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <windows.h>

/* Text mode would end a file at byte 26, and change its line ends. */
FILE *moai_fopen(const char *name, const char *mode) {
  char binary[4] = {mode[0], 'b', strchr(mode, '+') ? '+' : 0, 0};
  if (!mode[0] || !strchr("rwa", mode[0])) {
    errno = EINVAL;
    return NULL;
  }
  return fopen(name, binary);
}

/* Games that were made on Windows expect a line to come without its carriage return. */
char *moai_fgets(char *line, int size, FILE *file) {
  size_t length;
  if (!fgets(line, size, file)) return NULL;
  length = strlen(line);
  if (length >= 2 && line[length - 2] == '\r' && line[length - 1] == '\n') {
    strcpy(line + length - 2, "\n");
  } else if (length >= 1 && line[length - 1] == '\r') {
    /* The buffer has ended between the two bytes. */
    int next = getc(file);
    if (next == '\n') line[length - 1] = '\n';
    else ungetc(next, file);
  }
  return line;
}

/* A console would read the bytes in its own code page, and not as UTF-8. */
static int write_to_console(int descriptor, const char *text, size_t length) {
  int count = _isatty(descriptor) && length <= INT_MAX ? MultiByteToWideChar(CP_UTF8, 0, text, length, NULL, 0) : 0;
  wchar_t *wide = count ? malloc(count * sizeof *wide) : NULL;
  DWORD written;
  int has_written = wide && MultiByteToWideChar(CP_UTF8, 0, text, length, wide, count) &&
                    WriteConsoleW((HANDLE)_get_osfhandle(descriptor), wide, count, &written, NULL);
  free(wide);
  return has_written;
}

/* Windows has no line buffering, and a packaged game has no standard output at all. */
size_t moai_fwrite(const void *bytes, size_t size, size_t count, FILE *file) {
  size_t written;
  if (file != stdout && file != stderr) return fwrite(bytes, size, count, file);
  if (_fileno(file) < 0 || write_to_console(_fileno(file), bytes, size * count)) return count;
  _setmode(_fileno(file), _O_BINARY);
  written = fwrite(bytes, size, count, file);
  if (file == stderr || memchr(bytes, '\n', size * count)) fflush(file);
  return written;
}

int moai_fputc(int character, FILE *file) {
  unsigned char byte = character;
  return moai_fwrite(&byte, 1, 1, file) ? byte : EOF;
}

int moai_putchar(int character) { return moai_fputc(character, stdout); }

/* Removes an empty folder too. */
int moai_remove(const char *name) {
  DWORD attributes = GetFileAttributesA(name);
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) ? _rmdir(name) : remove(name);
}

/* Replaces an existing file, which is how games save safely. A virus scanner may hold the new file open for a moment.
 * If all tries fail, `rename` fails too, and sets errno. */
int moai_rename(const char *from, const char *to) {
  for (int tries = 10; tries > 0; tries--) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) return 0;
    if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION) break;
    Sleep(20);
  }
  return rename(from, to);
}

/* The C library puts temporary files in the root of the drive, where a player may not write. */
static int make_temporary_file(char name[MAX_PATH]) {
  char folder[MAX_PATH];
  DWORD length = GetTempPathA(sizeof folder, folder);
  if (length > 0 && length < sizeof folder && GetTempFileNameA(folder, "lua", 0, name)) return 1;
  errno = EACCES;
  return 0;
}

/* LuaJIT is patched to pass no buffer, because its buffer is too short for the name. */
char *moai_tmpnam(char *unused) {
  static _Thread_local char name[MAX_PATH];
  (void)unused;
  return make_temporary_file(name) ? name : NULL;
}

FILE *moai_tmpfile(void) {
  char name[MAX_PATH];
  /* T keeps the file in memory if it fits, and D deletes it when it is closed. */
  return make_temporary_file(name) ? fopen(name, "w+bTD") : NULL;
}

/* Returns the format that means the same as a conversion that the C library lacks, or NULL for any other. */
static const char *expand(char conversion, const struct tm *date, char number[static 32]) {
  struct tm copy = *date;
  switch (conversion) {
    case 'c': return "%a %b %e %T %Y";
    case 'D': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'h': return "%b";
    case 'n': return "\n";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 't': return "\t";
    case 'T': return "%H:%M:%S";
    case 'C': sprintf(number, "%02d", 19 + date->tm_year / 100); return number;
    case 'e': sprintf(number, "%2d", date->tm_mday); return number;
    case 's': sprintf(number, "%.0f", (double)mktime(&copy)); return number;
    case 'u': sprintf(number, "%d", date->tm_wday ? date->tm_wday : 7); return number;
    default: return NULL;
  }
}

/* Adds most conversions of C99. As on Linux, one that is unknown is copied. Returns 0 if the text does not fit. */
size_t moai_strftime(char *text, size_t size, const char *format, const struct tm *date) {
  size_t length = 0;
  while (*format) {
    char number[32], conversion[3] = {format[0], format[0] == '%' ? format[1] : 0, 0};
    const char *expansion = conversion[1] ? expand(conversion[1], date, number) : NULL;
    size_t added = strlen(conversion);
    format += added;
    if (expansion) {
      added = moai_strftime(text + length, size - length, expansion, date);
    } else if (conversion[1] && strchr("aAbBdHIjmMpSUwWxXyYzZ%", conversion[1])) {
      added = strftime(text + length, size - length, conversion, date);
    } else if (added < size - length) {
      memcpy(text + length, conversion, added + 1);
    } else {
      added = 0;
    }
    if (!added) return 0;
    length += added;
  }
  return length;
}
