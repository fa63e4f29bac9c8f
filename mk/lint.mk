# The checks of cubby's own source.

PRODUCT_C = $(wildcard lib/*/*.c cli/*.c cli/*/*.c docs/examples/*.c)
C_TESTS = $(filter-out tests/lint/% tests/lint-cli/% tests/bsd-rules/% tests/windows/%, \
    $(wildcard tests/*/*.c))
BSD_RULES_C = $(wildcard tests/bsd-rules/*.c tests/bsd-rules/tools/*.c)
WINDOWS_FILES = $(shell find lib cli bindings tests -name node_modules -prune -o \
    -path '*/windows/*.[ch]' -print)
FORMATTED = $(C_TESTS) $(BSD_RULES_C) $(WINDOWS_FILES) $(shell find tests/bsd-rules/include -name '*.h') \
    $(wildcard include/*.h lib/*/*.[ch] cli/*.[ch] cli/*/*.[ch] lint/*/*.[ch] \
    lint/plugin/*/*.h lint/plugin/*/*.cpp tests/*/*.h docs/examples/*.c bindings/*.h bindings/*/src/*.[ch])
SCRIPTS = $(shell grep -rlIE '^.!.*(sh|bats)$$' .ci tools tests packaging docs/examples) \
    $(wildcard bindings/node/bin/*.sh tests/*/*.bash completions/*.bash)

PLAIN_TIDY = $$(tools/find-llvm $(LLVM))/bin/clang-tidy --quiet
TIDY = $(PLAIN_TIDY) -load $(abspath $(PLUGIN))
# $(call tidy,FILES,COMPILER_FLAGS[,TIDY_FLAGS]). Without carets, the compiler does not print how
# many warnings clang-tidy hid in system headers.
tidy = $(Q)printf '%s\n' $(1) | xargs -P $(JOBS) -I {} $(TIDY) $(3) {} -- $(2) \
    -fno-caret-diagnostics

LINTS := $(addprefix lint-,structure format shell c tests plugin bsd windows workflows)
.PHONY: lint $(LINTS) format
lint: $(LINTS) ## all of the lint- targets below

lint-format: ## clang-format
	$(Q)clang-format --dry-run -Werror $(FORMATTED)

lint-shell: ## shellcheck
	$(Q)shellcheck -x $(sort $(SCRIPTS))

lint-c: plugin ## clang-tidy, with cubby's own checks, on the product
	$(call tidy,$(PRODUCT_C),-std=c11 $(DEFINES) $(CLI_FLAGS))
	$(call tidy,$(wildcard lint/launcher/*.c),-std=c11 $(DEFINES) $(LAUNCHER_FLAGS))

lint-tests: plugin ## the same on the tests
	$(call tidy,$(filter-out $(NOT_HERE),$(C_TESTS)),-std=c11 $(DEFINES) $(TEST_FLAGS) -Icli)

# $(call as,SYSTEM,IS_DARWIN): the flags with which tests/bsd-rules/cc compiles the product. It
# borrows glibc's headers, which declare environ and have one number for ENOTSUP and EOPNOTSUPP.
as = -std=c11 $(DEFINES) $(TEST_FLAGS) -DBSD_RULES_DARWIN=$(2) -isystem tests/bsd-rules/include \
    -include prelude_$(1).h
lint-bsd: plugin ## the same on the code for macOS and FreeBSD, and on the model of their kernels
	$(call tidy,$(wildcard lib/os/*_bsd.c lib/os/*_darwin.c) $(filter %_test.c,$(BSD_RULES_C)), \
	    $(call as,darwin,1),$(call globs,-readability-redundant-declaration -misc-redundant-expression))
	$(call tidy,$(wildcard lib/os/*_freebsd.c),$(call as,freebsd,0))
	$(call tidy,$(filter-out %_test.c,$(BSD_RULES_C)),-std=c11 $(DEFINES) $(TEST_FLAGS) -DBSD_RULES_DARWIN=1)

# cubby's own checks know only Unix's calls, so this needs no plugin.
lint-windows: ## clang-tidy on the code for Windows, and lint-structure on its objects
	+$(Q)BUILD='$(BUILD)/lint' tools/make-windows TIDY="$(PLAIN_TIDY)" tidy-windows windows-structure

lint-workflows: ## actionlint
	$(Q)tools/actionlint .github/workflows/*.yml

# Most checks walk all of LLVM's headers, so they run once on each folder of the plugin. Those that
# look only at the file that they are given, or that follow calls, still get each file alone.
BY_FILE := clang-analyzer-* cubby-* readability-redundant-preprocessor bugprone-suspicious-include
comma := ,
globs = --checks='$(subst $() ,$(comma),$(strip $(1)))'
NOT_ENABLED = $(shell grep -o -- '-clang-analyzer-[A-Za-z.]*' .clang-tidy)
FOLDER_LINTS := $(PLUGIN_FOLDERS:%=lint-plugin-%)
.PHONY: $(FOLDER_LINTS)
lint-plugin: $(FOLDER_LINTS) ## the same on the plugin
$(FOLDER_LINTS): lint-plugin-%: plugin
	$(call tidy,$(call plugin_main,$*),$(PLUGIN_FLAGS) $(call plugin_rest,$*), \
	    --header-filter=lint/plugin/$*/ $(call globs,$(BY_FILE:%=-%)))
	$(call tidy,$(call plugin_sources,$*),$(PLUGIN_FLAGS),$(call globs,-* $(BY_FILE) $(NOT_ENABLED)))

# The bindings have builds of their own. These objects serve only to show which file calls which.
$(BUILD)/obj/bindings/python/%.o: FLAGS = -Iinclude -Ibindings \
    $(patsubst -I%,-isystem %,$(call pkg,--cflags,python3))
$(BUILD)/obj/bindings/node/%.o: FLAGS = -Iinclude -Ilib -Ibindings -DNAPI_VERSION=8 \
    -isystem $(shell node -p 'path.resolve(process.execPath, "../../include/node")')
LINKED = $(call objects,lib/*/*.c cli/*.c cli/*/*.c lint/launcher/*.c bindings/*/src/*.c)
lint-structure: $(LINKED) ## system conditionals, circles, and the arrows between folders
	$(Q)CC='$(CC)' bats tests/structure
	$(Q)tests/structure/check $(BUILD)/obj

# These two are for tools/make-windows. clang-tidy is given what zig would give its own clang,
# less the processor's intrinsics, which would take most of its time.
.PHONY: tidy-windows windows-structure
ZIG_HEADERS = $(shell tools/zig env | sed -n 's/^ *\.lib_dir = "\(.*\)",$$/\1/p')/libc/include
AS_ZIG = --target=x86_64-w64-windows-gnu -nostdlibinc -isystem $(ZIG_HEADERS)/any-windows-any \
    -D__MSVCRT_VERSION__=0xE00 -D_WIN32_WINNT=0x0a00 -D__X86INTRIN_H
windows_c = $(filter $(addsuffix /%.c,$(1)),$(WINDOWS_FILES))
tidy-windows: $(CHECK_HEADER)
	$(call tidy,$(call windows_c,lib cli),-std=c11 $(DEFINES) $(CLI_FLAGS) $(UTF8_CFLAGS) $(AS_ZIG))
	$(call tidy,$(call windows_c,tests),-std=c11 $(DEFINES) $(TEST_FLAGS) $(AS_ZIG))
	$(call tidy,$(call windows_c,bindings),-std=c11 $(DEFINES) $(LIB_FLAGS) $(AS_ZIG) -Ibindings \
	    -DNAPI_VERSION=8 -DBUILDING_NODE_EXTENSION -Ibindings/node/src/windows/include \
	    -isystem $(shell tools/npm-package node-api-headers)/include \
	    -isystem $(dir $(shell tools/runtime python3.10.exe))include)

WINDOWS_PRODUCT = lib/*/*.c cli/*.c cli/*/*.c
windows-structure: $(call objects,$(WINDOWS_PRODUCT))
	$(Q)tests/structure/check $(BUILD)/obj $(call sources,$(WINDOWS_PRODUCT))

format: ## reformat the C and C++
	$(Q)clang-format -i $(FORMATTED)
