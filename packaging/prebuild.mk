# Read after the Makefile by packaging/prebuild, which sets OUT, the headers, PYTHON_LIBRARY and
# RENAME_LIBC. One set of the library's objects goes into the command, the addon and the extension.

COMMAND = $(OUT)/cubby$(EXE)
ADDON = $(OUT)/cubby.node
EXTENSION = $(OUT)/_native.$(if $(EXE),pyd,abi3.so)
NODE_FLAGS =
PYTHON_FLAGS =

.PHONY: prebuilt
prebuilt: $(COMMAND) $(ADDON) $(EXTENSION)

# The program that loads a module defines Node-API's or Python's functions.
ifeq ($(SYSTEM),Darwin)
MODULE_FLAGS = -shared -undefined dynamic_lookup -install_name $(@F)
LDFLAGS += -Wl,-dead_strip
else ifeq ($(SYSTEM),Windows)
# There an import must name its file. Python has python3.dll; for Node, see windows/host.c.
MODULE_FLAGS = -shared -Wl,--out-implib,$(BUILD)/$(@F).lib
LDFLAGS += -Wl,--gc-sections
NODE_FLAGS = -DBUILDING_NODE_EXTENSION -Ibindings/node/src/windows/include
# pyconfig.h tells 64 bits by itself only with Microsoft's compiler.
PYTHON_FLAGS = -DMS_WIN64
UNIX_ONLY += bindings/node/src/poller.c
else
MODULE_FLAGS = -shared -Wl,-z,nodelete
LDFLAGS += -Wl,--gc-sections
endif

# NAPI_MODULE_INIT defines a function that node-api-headers does not declare.
$(BUILD)/obj/bindings/node/%.o: FLAGS = -Iinclude -Ilib -Ibindings -DNAPI_VERSION=8 \
    -Wno-missing-prototypes -isystem '$(NODE_HEADERS)' $(NODE_FLAGS)
$(BUILD)/obj/bindings/python/%.o: FLAGS = -Iinclude -Ibindings -isystem '$(PYTHON_HEADERS)' \
    $(PYTHON_FLAGS)

is_module = $(filter-out $(COMMAND),$@)

$(COMMAND): $(call objects,cli/*.c cli/*/*.c)
$(ADDON): $(call objects,bindings/node/src/*.c)
$(EXTENSION): $(call objects,bindings/python/src/*.c) $(PYTHON_LIBRARY)
$(COMMAND) $(ADDON) $(EXTENSION): $(LIB_OBJECTS) $(filter-out -l%,$(LIBS))
	$(call show,LINK) $(CC) -O2 -s $(LDFLAGS) $(if $(is_module),$(MODULE_FLAGS)) -o $@ $^ \
	    $(filter -l%,$(LIBS))
	$(if $(and $(is_module),$(RENAME_LIBC)),$(Q)$(RENAME_LIBC) $@)
