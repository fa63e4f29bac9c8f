# cubby. Needs GNU make. CONTRIBUTING.md lists the targets.

# `make deps GOAL` starts make afresh for GOAL, so that it sees what deps installed.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps $(GOALS)
deps:
	@LLVM=$(LLVM) tools/deps $(GOALS)
	$(if $(GOALS),@$(MAKE) --no-print-directory $(GOALS))
$(GOALS): deps
	@:
else

# ---- Settings ----

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1
PKG_CONFIG ?= pkg-config
SYSTEM ?= $(shell uname -s)
# The major version of the clang-tidy to build the plugin for. Empty builds no lint tool.
ifeq ($(origin LLVM),undefined)
LLVM := $(shell tools/find-llvm)
endif

VERSION := $(shell sed -n 's/^.define CUBBY_VERSION "\(.*\)"/\1/p' include/cubby.h)
pkg = $(shell $(PKG_CONFIG) $(1) $(2) || echo "make: run 'make deps' to get $(2)" >&2)

WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wvla $(if $(WERROR),-Werror)
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
SANITIZER = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
DEFINES = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
COMPILE = $(CC) -std=c11 $(DEFINES) $(CPPFLAGS) $(C_WARNINGS) $(SANITIZER) $(CFLAGS)
LINK = $(CC) $(SANITIZER) $(CFLAGS) $(LDFLAGS)

ifeq ($(SYSTEM),Darwin)
DEFINES += -D_DARWIN_C_SOURCE
SONAME := libcubby.0.dylib
SHARED := libcubby.$(VERSION).dylib
DEVLINK := libcubby.dylib
SHARED_FLAGS = -dynamiclib -install_name $(LIBDIR)/$(SONAME)
else
SONAME := libcubby.so.0
SHARED := libcubby.so.$(VERSION)
DEVLINK := libcubby.so
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME) -Wl,--version-script=lib/libcubby.map
endif

ifeq ($(SYSTEM),Linux)
BSD_CFLAGS := $(call pkg,--cflags,libbsd libmd)
BSD_LIBS := $(call pkg,--libs,libbsd libmd)
else ifeq ($(SYSTEM),FreeBSD)
BSD_LIBS := -lmd
endif

LIB_FLAGS = -Iinclude -Ilib $(BSD_CFLAGS)
CLI_FLAGS = -Iinclude -Icli -Ilib $(BSD_CFLAGS)
LAUNCHER_FLAGS = -DCUBBY_VERSION='"$(VERSION)"' $(call pkg,--cflags,jansson yaml-0.1) $(BSD_CFLAGS)
PLUGIN_FLAGS = -std=c++17 -isystem $(shell tools/find-llvm $(LLVM))/include
TEST_FLAGS = $(LIB_FLAGS) -Itests -pthread $(call pkg,--cflags,check)
TEST_LIBS = $(call pkg,--libs,check libseccomp) $(BSD_LIBS) -pthread

# What the scripts under tests/, tools/ and packaging/ build on.
SCRIPT_ENV = BUILD='$(abspath $(BUILD))' VERSION=$(VERSION) LLVM=$(LLVM) CC='$(CC)' \
    SANITIZE='$(SANITIZE)' WERROR='$(WERROR)'

# ---- The product ----

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
LIB_OBJECTS := $(call objects,lib/*/*.c)
PLUGIN_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/%.$(LLVM).o,$(wildcard lint/plugin/*.cpp))
ARCHIVE := $(BUILD)/lib/libcubby.a
PLUGIN := $(BUILD)/lib/cubby/cubby-tidy-$(LLVM).so

.PHONY: all core lint-tool launcher plugin clean
.SECONDARY:
.DELETE_ON_ERROR:

all: core $(if $(LLVM),lint-tool)
	$(if $(LLVM),,@echo "cubby-lint was not built: it needs clang-tidy and its headers (make deps)")
core: $(ARCHIVE) $(BUILD)/lib/$(SHARED) $(BUILD)/bin/cubby
lint-tool: launcher plugin
launcher: $(BUILD)/bin/cubby-lint
plugin: $(if $(LLVM),$(PLUGIN))
	$(if $(LLVM),,$(error the plugin needs clang-tidy and its headers: run 'make deps'))

$(BUILD)/obj/lib/%.o: FLAGS = $(LIB_FLAGS) -fPIC
$(BUILD)/obj/cli/%.o: FLAGS = $(CLI_FLAGS)
$(BUILD)/obj/lint/%.o: FLAGS = $(LAUNCHER_FLAGS)
$(BUILD)/obj/tests/%.o: FLAGS = $(TEST_FLAGS)
$(BUILD)/obj/docs/%.o: FLAGS = -Iinclude

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(FLAGS) -MMD -MP -c -o $@ $<

# clang-tidy loads the plugin, so it can never be built with a sanitizer.
$(BUILD)/obj/%.$(LLVM).o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CXXFLAGS) -fPIC -MMD -MP -c -o $@ $<

$(ARCHIVE): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/lib/$(SHARED): $(LIB_OBJECTS) lib/libcubby.map
	@mkdir -p $(@D)
	$(LINK) $(SHARED_FLAGS) -o $@ $(LIB_OBJECTS) $(BSD_LIBS)
	ln -sf $(SHARED) $(@D)/$(SONAME)
	ln -sf $(SONAME) $(@D)/$(DEVLINK)

# With the library linked in, the command starts sooner and runs from any PREFIX. Loading libbsd
# and libmd would add a tenth to `cubby lock`, so they go in too, if there are archives of them.
BSD_ARCHIVES = $(filter /%,$(foreach name,bsd md,$(shell $(CC) -print-file-name=lib$(name).a)))
COMMAND_LIBS ?= $(if $(word 2,$(BSD_ARCHIVES)),$(BSD_ARCHIVES),$(BSD_LIBS))
$(BUILD)/bin/cubby: $(call objects,cli/*.c cli/*/*.c) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(COMMAND_LIBS)

$(BUILD)/bin/cubby-lint: $(call objects,lint/launcher/*.c)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(call pkg,--libs,jansson yaml-0.1) $(BSD_LIBS)

# The plugin is slow to compile, so PLUGIN_FROM may name another BUILD that has it. It binds
# lazily, or another LLVM would skip it before it could refuse that LLVM.
LAZY := -Wl,-z,lazy
$(PLUGIN): $(if $(PLUGIN_FROM),$(PLUGIN:$(BUILD)/%=$(PLUGIN_FROM)/%),$(PLUGIN_OBJECTS))
	@mkdir -p $(@D)
	$(if $(PLUGIN_FROM),cp $^ $@,$(CXX) $(CXXFLAGS) $(LDFLAGS) $(LAZY) -shared -o $@ $^)

EXAMPLES := $(patsubst docs/%.c,$(BUILD)/%,$(wildcard docs/examples/*.c))
$(BUILD)/examples/%: $(BUILD)/obj/docs/examples/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(BSD_LIBS)

clean:
	rm -rf $(BUILD) dist

# ---- Installing and packaging ----

.PHONY: install uninstall dist deb wheel npm

install: all
install uninstall:
	$(SCRIPT_ENV) DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' LIBDIR='$(LIBDIR)' \
	    INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' PRIVATE_LIBS='$(BSD_LIBS)' \
	    SHARED=$(SHARED) SONAME=$(SONAME) DEVLINK=$(DEVLINK) tools/install $@

dist deb wheel npm:
	$(SCRIPT_ENV) packaging/$@

# ---- Testing ----

# Every C file in these directories is one program, linked with what it uses of tests/support.
programs = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)/*.c))
SUPPORT := $(BUILD)/tests/libsupport.a

$(SUPPORT): $(call objects,tests/support/*.c)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TEST_LIBS)

CHECKS := check-unit check-cli check-stress check-fault check-lint check-install check-manual
SUITES := model proofs fuzz bench
SCRIPTED := $(addprefix check-,fault manual python node interop abi cross packages)
.PHONY: check $(CHECKS) $(SUITES) $(SCRIPTED) check-launcher check-threads stress demo

check: $(CHECKS)

check-unit: $(call programs,unit)
	@for test in $^; do $$test || exit; done

check-cli: core $(call programs,tools) $(EXAMPLES)
	$(SCRIPT_ENV) bats tests/cli

check-lint: plugin check-launcher
	tests/lint/run $$(tools/find-llvm $(LLVM))/bin/clang-tidy $(abspath $(PLUGIN))

check-launcher: lint-tool
	$(SCRIPT_ENV) bats tests/lint-cli

check-threads:
	$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread $(BUILD)/tsan/tests/unit/threads_test
	$(BUILD)/tsan/tests/unit/threads_test

check-install: all
	$(SCRIPT_ENV) bats tests/install

check-packages: all
check-interop: check-python check-node $(EXAMPLES)
$(SCRIPTED): check-%: core
	$(SCRIPT_ENV) tests/$*/run

check-stress stress: core $(call programs,stress) $(call programs,tools)
	@for script in tests/stress/*.sh; do \
	    $(SCRIPT_ENV) $$script $(if $(filter stress,$@),full,quick) || exit; \
	done

proofs fuzz bench: core
bench: $(call programs,bench)
$(SUITES):
	$(SCRIPT_ENV) tests/$@/run

demo: all $(EXAMPLES)
	@$(SCRIPT_ENV) tools/demo

# ---- Linting ----

C_TESTS = $(filter-out tests/lint/% tests/lint-cli/%,$(wildcard tests/*/*.c))
FORMATTED = $(C_TESTS) $(wildcard include/*.h lib/*/*.[ch] cli/*.[ch] cli/*/*.[ch] lint/*/*.[ch] \
    lint/*/*.cpp tests/*/*.h docs/examples/*.c bindings/*.h bindings/*/src/*.[ch])
SCRIPTS = $(shell grep -rlIE '^.!.*(sh|bats)$$' .ci tools tests packaging docs/examples) \
    $(wildcard tests/*/*.bash completions/*.bash)
tidy = printf '%s\n' $(1) | xargs -P $(JOBS) -I FILE \
    $$(tools/find-llvm $(LLVM))/bin/clang-tidy --quiet -load $(abspath $(PLUGIN)) FILE -- $(2)
JOBS ?= 2

LINTS := lint-format lint-shell lint-c lint-tests lint-plugin
.PHONY: lint $(LINTS) format
lint: $(LINTS)

lint-format:
	clang-format --dry-run -Werror $(FORMATTED)

lint-shell:
	shellcheck -x $(sort $(SCRIPTS))

lint-c: plugin
	$(call tidy,$(wildcard lib/*/*.c cli/*.c cli/*/*.c docs/examples/*.c),-std=c11 $(DEFINES) $(CLI_FLAGS))
	$(call tidy,$(wildcard lint/launcher/*.c),-std=c11 $(DEFINES) $(LAUNCHER_FLAGS))

lint-tests: plugin
	$(call tidy,$(C_TESTS),-std=c11 $(DEFINES) $(TEST_FLAGS) -Icli)

lint-plugin: plugin
	$(call tidy,$(wildcard lint/plugin/*.cpp),$(PLUGIN_FLAGS))

format:
	clang-format -i $(FORMATTED)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
endif
