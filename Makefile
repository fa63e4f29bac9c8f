# cubby. Needs GNU make. `make help` lists the targets, from the comments that start with ##.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# `make deps GOAL` starts make afresh for GOAL, so that it sees what deps installed.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
GOALS := $(filter-out deps,$(MAKECMDGOALS))
# Several goals, such as `clean all`, may rely on their order, so only a lone goal gets every core.
PARALLEL = $(if $(word 2,$(GOALS))$(filter -j%,$(MAKEFLAGS)),,-j$(JOBS) \
    $(if $(filter check lint,$(GOALS)),--output-sync=target))
# A line for each file would push the demo off the screen.
SILENT = $(if $(filter 1,$(V))$(filter-out demo,$(GOALS)),,-s)
.PHONY: deps $(GOALS)
deps:
	@LLVM=$(LLVM) tools/deps $(GOALS)
	$(if $(and $(GOALS),$(SILENT)),@echo "Building cubby and its lint")
	$(if $(GOALS),@$(MAKE) --no-print-directory $(PARALLEL) $(SILENT) $(GOALS))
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

# A cross build sets these two, to the utf8proc that tools/cross-libs makes.
UTF8_CFLAGS := $(call pkg,--cflags,libutf8proc)
UTF8_LIBS := $(call pkg,--libs,libutf8proc)
LIBS = $(BSD_LIBS) $(UTF8_LIBS)

LIB_FLAGS = -Iinclude -Ilib $(BSD_CFLAGS) $(UTF8_CFLAGS)
CLI_FLAGS = -Iinclude -Icli -Ilib $(BSD_CFLAGS)
LAUNCHER_FLAGS = -DCUBBY_VERSION='"$(VERSION)"' $(call pkg,--cflags,jansson yaml-0.1) $(BSD_CFLAGS)
LLVM_PREFIX = $(shell tools/find-llvm $(LLVM))
# A class that derives from one of LLVM's needs that one's type information, which LLVM may lack.
LLVM_RTTI = $(if $(filter NO,$(shell $(LLVM_PREFIX)/bin/llvm-config --has-rtti)),-fno-rtti)
PLUGIN_FLAGS = -std=c++17 -Ilint/plugin -isystem $(LLVM_PREFIX)/include $(LLVM_RTTI)
TEST_FLAGS = $(LIB_FLAGS) -Itests -pthread $(call pkg,--cflags,check)
TEST_LIBS = $(call pkg,--libs,check $(if $(filter Linux,$(SYSTEM)),libseccomp)) $(LIBS) -pthread

# What the scripts under tests/, tools/ and packaging/ build on.
SCRIPT_ENV = BUILD='$(abspath $(BUILD))' VERSION=$(VERSION) LLVM=$(LLVM) CC='$(CC)' \
    SANITIZE='$(SANITIZE)' WERROR='$(WERROR)'

# A recipe line that starts with $(call show,VERB) prints the verb and the target, and one that
# starts with $(Q) prints nothing. With V=1 both print their command, and with -s neither prints.
ifneq ($(V),1)
Q := @
show = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-5s %s\n' $(1) $@;)
endif

# ---- The product ----

sources = $(wildcard $(1))
ifeq ($(SYSTEM),Windows)
include mk/windows.mk
endif

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
LIB_OBJECTS := $(call objects,lib/*/*.c)
PLUGIN_FOLDERS := frontend engine effects checks model value code
PLUGIN_OBJECTS := $(PLUGIN_FOLDERS:%=$(BUILD)/obj/lint/llvm-$(LLVM)/%.o)
ARCHIVE := $(BUILD)/lib/libcubby.a
PLUGIN := $(BUILD)/lib/cubby/cubby-tidy-$(LLVM).so

.PHONY: all core windows lint-tool launcher plugin clean help
.SECONDARY:
.DELETE_ON_ERROR:

# The plugin comes first because it takes longest: with -j, the rest is built beside it.
all: $(if $(LLVM),lint-tool) core ## build everything (the default)
	$(if $(LLVM),,@echo "cubby-lint was not built: it needs clang-tidy and its headers (make deps)")
core: $(ARCHIVE) $(BUILD)/lib/$(SHARED) $(BUILD)/bin/cubby ## the library and cubby, which need no LLVM
windows: ## the static library and cubby.exe, for Windows on x64, in build/windows
	+$(Q)BUILD='$(BUILD)' tools/make-windows $(BUILD)/windows/bin/cubby.exe
lint-tool: plugin launcher ## cubby-lint and its plugin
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
	$(call show,CC) $(COMPILE) $(FLAGS) -MMD -MP -c -o $@ $<

# Each folder of the plugin is compiled as one unit, since most of the time goes to LLVM's headers.
# So no two files in it may define the same name. clang-tidy loads the plugin, which rules out a
# sanitizer.
plugin_sources = $(sort $(wildcard lint/plugin/$(1)/*.cpp))
plugin_main = $(lastword $(call plugin_sources,$(1)))
plugin_rest = $(addprefix -include ,$(filter-out $(call plugin_main,$(1)),$(call plugin_sources,$(1))))
$(BUILD)/obj/lint/llvm-$(LLVM)/model.o: $(wildcard lint/models/*.yaml)
$(PLUGIN_OBJECTS): $(BUILD)/obj/lint/llvm-$(LLVM)/%.o: lint/plugin/%
	@mkdir -p $(@D)
	$(call show,CXX) $(CXX) $(PLUGIN_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CXXFLAGS) -fPIC -MMD -MP \
	    $(call plugin_rest,$*) -c -o $@ $(call plugin_main,$*)

$(ARCHIVE): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(Q)rm -f $@
	$(call show,AR) $(AR) qcs $@ $^

$(BUILD)/lib/$(SHARED): $(LIB_OBJECTS) lib/libcubby.map
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) $(SHARED_FLAGS) -o $@ $(LIB_OBJECTS) $(LIBS)
	$(Q)ln -sf $(SHARED) $(@D)/$(SONAME)
	$(Q)ln -sf $(SONAME) $(@D)/$(DEVLINK)

# With the library linked in, the command starts sooner and runs from any PREFIX. Loading the
# other libraries would add a tenth to `cubby lock`, so they go in too, if there are archives of them.
archives = $(filter /%,$(foreach name,$(1),$(shell $(CC) -print-file-name=lib$(name).a)))
BSD_ARCHIVES = $(call archives,bsd md)
COMMAND_LIBS ?= $(if $(word 2,$(BSD_ARCHIVES)),$(BSD_ARCHIVES),$(BSD_LIBS)) \
    $(or $(if $(filter -lutf8proc,$(UTF8_LIBS)),$(call archives,utf8proc)),$(UTF8_LIBS))
$(BUILD)/bin/cubby$(EXE): $(call objects,cli/*.c cli/*/*.c) $(ARCHIVE)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -o $@ $^ $(COMMAND_LIBS)

$(BUILD)/bin/cubby-lint: $(call objects,lint/launcher/*.c)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -o $@ $^ $(call pkg,--libs,jansson yaml-0.1) $(BSD_LIBS)

# The plugin is slow to compile, so PLUGIN_FROM may name another BUILD that has it. It binds
# lazily, or another LLVM would skip it before it could refuse that LLVM.
ifdef PLUGIN_FROM
$(PLUGIN): $(PLUGIN:$(BUILD)/%=$(PLUGIN_FROM)/%)
	@mkdir -p $(@D)
	$(call show,COPY) cp $^ $@
else
$(PLUGIN): $(PLUGIN_OBJECTS)
	@mkdir -p $(@D)
	$(call show,LINK) $(CXX) $(CXXFLAGS) $(LDFLAGS) -Wl,-z,lazy -shared -o $@ $^
endif

EXAMPLES := $(patsubst docs/%.c,$(BUILD)/%,$(wildcard docs/examples/*.c))
$(BUILD)/examples/%: $(BUILD)/obj/docs/examples/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -o $@ $^ $(LIBS)

clean: ## remove what was built
	$(Q)rm -rf $(BUILD) dist

# ---- Installing and packaging ----

.PHONY: install uninstall dist deb wheel npm release

install: all
install uninstall: ## put it under PREFIX (/usr/local), or take it away
	$(Q)$(SCRIPT_ENV) DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' LIBDIR='$(LIBDIR)' \
	    INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' PRIVATE_LIBS='$(LIBS)' \
	    SHARED=$(SHARED) SONAME=$(SONAME) DEVLINK=$(DEVLINK) tools/install $@

dist: ## the source tarball, in dist/
deb: ## the Debian packages, in dist/
wheel: ## the Python package for this machine, in dist/
release: ## the command, the wheels and the Node package for seven platforms, in dist/
dist deb wheel release:
	$(Q)$(SCRIPT_ENV) packaging/$@

npm: ## the Node package alone
	$(Q)$(SCRIPT_ENV) packaging/release --npm

include mk/tests.mk mk/lint.mk

help: ## this list
	@echo "make [deps] TARGET [V=1]: deps installs the Debian packages that TARGET needs"
	@sed -n 's/^\([a-z][a-z -]*\):.* ## /\1:/p' Makefile mk/tests.mk mk/lint.mk | \
	    awk -F : '{ printf "  %-18s%s\n", $$1, $$2 }'

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
endif
