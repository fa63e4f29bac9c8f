# The tests, the demo and the benchmarks. Whatever kills processes runs under tools/isolate.

# Every C file in these directories is one program, linked with what it uses of tests/support.
programs = $(patsubst %.c,$(BUILD)/%,$(filter-out $(NOT_HERE),$(wildcard tests/$(1)/*.c)))
SUPPORT := $(BUILD)/tests/libsupport.a

# The tests' files that are for other systems. The two programs test Linux's own calls.
LINUX_ONLY := %_linux.c tests/unit/child_test.c tests/unit/policy_kernel_test.c
NOT_ON_Linux := %_bsd.c %_darwin.c %_freebsd.c
NOT_ON_Darwin := $(LINUX_ONLY) %_freebsd.c
NOT_ON_FreeBSD := $(LINUX_ONLY) %_darwin.c
NOT_HERE := $(NOT_ON_$(SYSTEM))
ifeq ($(SYSTEM),Darwin)
TEST_FLAGS += -include tests/support/darwin.h
endif

# Other systems pass over the tests that this file lists for them.
export CUBBY_TEST_SKIPPED := $(abspath tests/bsd-rules/skipped)
export CUBBY_TEST_SYSTEM ?= $(if $(filter Linux,$(SYSTEM)),,$(SYSTEM)-real)

SUPPORT_SOURCES := $(filter-out $(NOT_HERE),$(wildcard tests/support/*.c))
ifeq ($(SYSTEM),Windows)
include mk/windows-tests.mk
endif

$(SUPPORT): $(call objects,$(SUPPORT_SOURCES))
	@mkdir -p $(@D)
	$(Q)rm -f $@
	$(call show,AR) $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(ARCHIVE)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -o $@ $^ $(TEST_LIBS)

RUN = $(Q)$(SCRIPT_ENV)
ISOLATED = $(RUN) tools/isolate

CHECKS := $(addprefix check-,stress fault cli unit lint install manual)
KILLING := $(addprefix check-,fault python node interop scenarios workspace compat release)
HARMLESS := $(addprefix check-,manual abi cross packages)
.PHONY: demo check $(CHECKS) $(KILLING) $(HARMLESS) check-launcher check-threads test-programs \
    model proofs fuzz stress bench

demo: all $(EXAMPLES) ## a tour of cubby, in a scratch directory
	$(ISOLATED) tools/demo

check: $(CHECKS) ## the tests, from check-unit to check-manual

check-unit: $(call programs,unit) ## the library
	$(Q)for test in $^; do tools/isolate $$test || exit; done

check-cli: core $(call programs,tools) $(EXAMPLES) ## the command
	$(ISOLATED) bats tests/cli
	$(ISOLATED) tests/scenarios/run command

check-stress: ## races and kills, briefly
check-fault: ## each call of the library made to fail

check-lint: plugin check-launcher ## the plugin, and check-launcher
	$(Q)tests/lint/run $$(tools/find-llvm $(LLVM))/bin/clang-tidy $(abspath $(PLUGIN))

check-launcher: lint-tool ## cubby-lint
	$(ISOLATED) bats tests/lint-cli

check-install: all ## install and uninstall
	$(RUN) bats tests/install

check-manual: ## the manual pages and the completions
check-python: ## the Python binding
check-node: ## the Node binding
check-interop: check-python check-node $(EXAMPLES) ## both, and then all the languages together
check-scenarios: check-python check-node $(call programs,tools) ## one table, in every language
check-workspace: check-node ## the MCP example, and a copy of a pnpm project

check-threads: ## the library under ThreadSanitizer
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan SANITIZE=thread \
	    $(BUILD)/tsan/tests/unit/threads_test
	$(Q)tools/isolate $(BUILD)/tsan/tests/unit/threads_test

check-abi: ## the library's interface against its baseline
check-compat: lint-tool $(call programs,tools) $(EXAMPLES) ## this build against each release
check-cross: ## compile for macOS and FreeBSD
check-release: $(call programs,tools) ## make a release, and run and inspect its files
.PHONY: check-bsd-rules
check-bsd-rules: ## the code for macOS and FreeBSD, on a model of their kernels
	+$(ISOLATED) tests/bsd-rules/run $(PARTS)
.PHONY: check-windows
check-windows: ## the build for Windows, under Wine
	+$(ISOLATED) tests/windows/run $(PARTS)
check-packages: all ## make, install and use each package

$(KILLING): check-%: core
	$(ISOLATED) tests/$*/run

$(HARMLESS): check-%: core
	$(RUN) tests/$*/run

.PHONY: check-platforms check-more-platforms
check-platforms: ## other kernels, file systems, sandboxes and C libraries; PLATFORM= and CASE= choose
check-more-platforms: ## Linux 5.10 and arm64, under qemu
check-more-platforms: PLATFORM = linux-5.10 arm64
check-platforms check-more-platforms: core $(call programs,tools)
	$(RUN) tests/platforms/run $(PLATFORM)

test-programs: $(foreach kind,unit stress tools,$(call programs,$(kind))) $(EXAMPLES) ## build what check runs

# All that can be built for a system whose Check library is not at hand.
.PHONY: cross-test-programs
cross-test-programs: $(foreach kind,stress tools,$(call programs,$(kind))) $(EXAMPLES) \
    $(patsubst $(BUILD)/%,$(BUILD)/obj/%.o,$(call programs,unit))

model: ## search the lock's model, with Spin
proofs: core ## check the policy's proofs, with Lean
fuzz: core ## fuzz the parsers, with libFuzzer
model proofs fuzz:
	$(RUN) tests/$@/run

stress: ## races and kills, at length
check-stress stress: core $(call programs,stress) $(call programs,tools)
	$(Q)for script in tests/stress/*.sh; do \
	    $(SCRIPT_ENV) LIB_FLAGS='$(DEFINES) $(LIB_FLAGS)' LIB_LIBS='$(LIBS)' \
	        tools/isolate $$script $(if $(filter stress,$@),full,quick) || exit; \
	done

bench: core $(call programs,bench) ## the benchmarks
	$(ISOLATED) tests/bench/run
