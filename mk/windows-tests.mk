# The tests' programs in a build for Windows. tests/windows/README.md describes them.

exes = $(patsubst %.c,$(BUILD)/%.exe,$(wildcard $(1)))
WINDOWS_TESTS := $(call exes,tests/windows/*_test.c)
WINDOWS_TOOLS := $(call exes,tests/windows/tools/*.c)
SUPPORT_SOURCES := $(wildcard tests/support/windows/*.c)

.PHONY: windows-test-programs
windows-test-programs: $(BUILD)/bin/cubby.exe $(WINDOWS_TESTS) $(WINDOWS_TOOLS)

# Check's macros come from the host's header. tests/support/windows has the calls behind them.
CHECK_HEADER := $(BUILD)/include/check.h
TEST_FLAGS = $(LIB_FLAGS) -Itests -isystem $(BUILD)/include
$(CHECK_HEADER):
	@mkdir -p $(@D)
	$(call show,COPY) cp $(call pkg,--variable=includedir,check)/check*.h $(@D)

$(patsubst %.c,$(BUILD)/obj/%.o,$(SUPPORT_SOURCES) $(wildcard tests/windows/*.c)): | $(CHECK_HEADER)

$(BUILD)/tests/skipped: tests/windows/skipped
	@mkdir -p $(@D)
	$(call show,COPY) cp $< $@

$(WINDOWS_TESTS): $(SUPPORT) | $(BUILD)/tests/skipped
$(call exes,tests/windows/reparse*_test.c): $(call objects,$(wildcard tests/windows/nt_double*.c))
$(call exes,tests/windows/reparse_test.c tests/windows/junction_test.c): $(call objects,tests/windows/reparse_cases.c)

$(WINDOWS_TESTS) $(WINDOWS_TOOLS): $(BUILD)/%.exe: $(BUILD)/obj/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(call show,LINK) $(LINK) -o $@ $(filter %.o,$^) $(filter $(SUPPORT),$^) $(ARCHIVE) $(LIBS) -lshell32
