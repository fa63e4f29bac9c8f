# What differs in a build for Windows. tools/make-windows sets the compiler.

EXE := .exe
DEFINES += -include lib/os/windows/prelude.h -isystem lib/os/windows/include -DUTF8PROC_STATIC
# MinGW's own printf writes to standard error a byte at a time.
DEFINES += -D__USE_MINGW_ANSI_STDIO=0
BSD_LIBS := -lntdll -ladvapi32 -lbcrypt
COMMAND_LIBS = $(LIBS)

# Windows lacks these just as the BSDs do.
LIKE_BSD := $(patsubst %,lib/os/%_bsd.c,beneath nameless ofd watch)
UNIX_ONLY := %_linux.c %_darwin.c %_freebsd.c $(filter-out $(LIKE_BSD),$(wildcard lib/os/*_bsd.c))
UNIX_ONLY += $(addprefix lib/os/,child.c cloexec.c date.c events.c socket.c)
UNIX_ONLY += $(wildcard lib/daemon/*.c)
UNIX_ONLY += $(addprefix cli/support/,exec.c witness.c)

# A folder's windows/*.c are added to it, and each replaces the file of its name.
for_windows = $(wildcard $(patsubst %/*.c,%/windows/*.c,$(filter %/*.c,$(1))))
sources = $(sort $(call for_windows,$(1)) \
    $(filter-out $(UNIX_ONLY) $(subst /windows/,/,$(call for_windows,$(1))),$(wildcard $(1))))
