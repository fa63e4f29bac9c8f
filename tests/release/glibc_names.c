/*
 * No Python or libstdc++ for musl is packaged by Debian or conda-forge. Theirs load on musl once
 * these private names of glibc exist, each of which is musl's function without the size check.
 * binaries.bats shows that cubby's own files use none of them.
 */
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* Defines __NAME to return RESULT. A caller may pass more arguments than PARAMETERS names. */
/* NOLINTBEGIN: these are the C library's own functions, in its own terms. */
#define DEFINE(type, name, parameters, result)                                                     \
    type glibc_##name parameters __asm__("__" #name);                                              \
    type glibc_##name parameters                                                                   \
    {                                                                                              \
        return result;                                                                             \
    }

#define DEFINE_PRINTF(name, parameters, call)                                                      \
    int glibc_##name parameters __asm__("__" #name);                                               \
    int glibc_##name parameters                                                                    \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        int length = call;                                                                         \
        va_end(list);                                                                              \
        return length;                                                                             \
    }

DEFINE(void *, memcpy_chk, (void *to, const void *from, size_t size), memcpy(to, from, size))
DEFINE(void *, memmove_chk, (void *to, const void *from, size_t size), memmove(to, from, size))
DEFINE(void *, memset_chk, (void *to, int byte, size_t size), memset(to, byte, size))
DEFINE(char *, strcpy_chk, (char *to, const char *from), strcpy(to, from))
DEFINE(char *, rawmemchr, (const char *text, int byte), strchr(text, byte))
DEFINE(char *, realpath_chk, (const char *path, char *real), realpath(path, real))
DEFINE(int, open64_2, (const char *path, int flags), open(path, flags))
DEFINE(long, fdelt_chk, (long fd), fd / (long)(8 * sizeof(long)))
DEFINE(void *, sched_cpualloc, (size_t count), malloc((count + 63) / 64 * 8))
DEFINE(void, sched_cpufree, (void *set), free(set))
DEFINE(int, finite, (double number), isfinite(number))
DEFINE(int, isnan, (double number), isnan(number))
DEFINE(int, isinf, (double number), isinf(number))
DEFINE(int, isinff, (float number), isinf(number))
DEFINE(unsigned long, getauxval, (unsigned long type), getauxval(type))
DEFINE(size_t, strftime_l, (char *to, size_t size, const char *format, const struct tm *time),
       strftime(to, size, format, time))
DEFINE(int, vfprintf_chk, (FILE * file, int flag, const char *format, va_list list),
       vfprintf(file, format, list))
DEFINE(int, vsnprintf_chk,
       (char *to, size_t size, int flag, size_t room, const char *format, va_list list),
       vsnprintf(to, size, format, list))
DEFINE_PRINTF(printf_chk, (int flag, const char *format, ...), vprintf(format, list))
DEFINE_PRINTF(fprintf_chk, (FILE * file, int flag, const char *format, ...),
              vfprintf(file, format, list))
DEFINE_PRINTF(sprintf_chk, (char *to, int flag, size_t room, const char *format, ...),
              vsprintf(to, format, list))
DEFINE_PRINTF(snprintf_chk, (char *to, size_t size, int flag, size_t room, const char *format, ...),
              vsnprintf(to, size, format, list))

/* libgcc_s takes these two from itself, by a version that musl's loader does not look up. */
DEFINE(int, cpu_indicator_init, (void), 0)
unsigned int glibc_cpu_model[4] __asm__("__cpu_model");
/* NOLINTEND */
