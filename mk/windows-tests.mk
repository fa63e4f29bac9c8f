# The tests' programs in a build for Windows. tests/windows/README.md describes them.

exes = $(patsubst %.c,$(BUILD)/%.exe,$(wildcard $(1)))
WINDOWS_TESTS := $(call exes,tests/windows/*_test.c)
WINDOWS_TOOLS := $(call exes,tests/windows/tools/*.c)

# tests/windows/skipped says why a whole program of tests/unit is left out.
LEFT_OUT := $(shell sed -n 's,^\* | \(unit/[a-z_]*\):\* .*,tests/\1.c,p' tests/windows/skipped)
UNIT_SOURCES := $(filter-out $(LEFT_OUT),$(wildcard tests/unit/*.c))
WINDOWS_TESTS += $(call exes,$(UNIT_SOURCES))
SHARED_SUPPORT := $(addprefix tests/support/,coord.c fs_fixture.c fs_operations.c seccomp_filter_bsd.c)
SUPPORT_SOURCES := $(wildcard tests/support/windows/*.c) $(SHARED_SUPPORT)

.PHONY: windows-test-programs list-windows-tests
windows-test-programs: $(BUILD)/bin/cubby.exe $(WINDOWS_TESTS) $(WINDOWS_TOOLS)
list-windows-tests:
	@echo $(WINDOWS_TESTS:$(BUILD)/%.exe=%.c)

# Check's macros come from the host's header. tests/support/windows has the calls behind them.
CHECK_HEADER := $(BUILD)/include/check.h
TEST_FLAGS = $(LIB_FLAGS) -Itests -isystem $(BUILD)/include
$(patsubst %.c,$(BUILD)/obj/%.o,$(UNIT_SOURCES) $(SHARED_SUPPORT)): \
    TEST_FLAGS += -include tests/support/windows/posix.h

# posix.h has what is used of these headers, so they are empty.
ABSENT_HEADERS := glob.h poll.h sys/resource.h sys/socket.h sys/un.h sys/wait.h
$(CHECK_HEADER):
	@mkdir -p $(@D)/sys
	$(Q)touch $(addprefix $(@D)/,$(ABSENT_HEADERS))
	$(call show,COPY) cp $(call pkg,--variable=includedir,check)/check*.h $(@D)

$(patsubst %.c,$(BUILD)/obj/%.o,$(SUPPORT_SOURCES) $(UNIT_SOURCES) $(wildcard tests/windows/*.c)): \
    | $(CHECK_HEADER)

$(BUILD)/tests/skipped: tests/windows/skipped
	@mkdir -p $(@D)
	$(call show,COPY) cp $< $@

$(WINDOWS_TESTS): $(SUPPORT) | $(BUILD)/tests/skipped
$(call exes,tests/windows/reparse*_test.c): $(call objects,$(wildcard tests/windows/nt_double*.c))
$(call exes,tests/windows/reparse_test.c tests/windows/junction_test.c): $(call objects,tests/windows/reparse_cases.c)
$(call exes,tests/windows/kills_test.c): $(call objects,tests/windows/kills_holders.c)

link_test = $(call show,LINK) $(LINK) -o $@ $(filter %.o,$^) $(filter $(SUPPORT),$^) $(ARCHIVE) \
    $(LIBS) $(if $(filter $(SUPPORT),$^),-municode)

$(WINDOWS_TESTS) $(WINDOWS_TOOLS): $(BUILD)/%.exe: $(BUILD)/obj/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(link_test)

# kills_test with one file of the library spoilt, for kills_mutants.bats: FILE and a sed script.
MUTANT_shared = lib/os/windows/flock.c s/LOCKFILE_EXCLUSIVE_LOCK/0/
MUTANT_silent = lib/sync/lockdir.c s/!made;/false;/
MUTANT_alarmist = lib/sync/lockdir.c s/!made;/true;/
MUTANT_roomy = lib/sync/slots.c s/<=.count;/<=count+1;/
windows-test-programs: $(patsubst %,$(BUILD)/tests/mutants/%.exe,shared silent alarmist roomy)

$(BUILD)/tests/mutants/%.o: $(ARCHIVE)
	@mkdir -p $(@D)
	$(Q)sed '$(lastword $(MUTANT_$*))' $(firstword $(MUTANT_$*)) >$(@:.o=.c)
	$(call show,CC) $(COMPILE) $(LIB_FLAGS) -w -c -o $@ $(@:.o=.c)

$(BUILD)/tests/mutants/%.exe: $(BUILD)/tests/mutants/%.o \
    $(call objects,$(wildcard tests/windows/kills_*.c)) $(SUPPORT) $(ARCHIVE)
	$(link_test)
