# Read after the Makefile by packaging/prebuild, which sets OUT, the headers and RENAME_LIBC.
# One set of the library's objects goes into the command, the addon and the extension.

.PHONY: prebuilt
prebuilt: $(OUT)/cubby $(OUT)/cubby.node $(OUT)/_native.abi3.so

# The program that loads a module defines Node-API's or Python's functions.
ifeq ($(SYSTEM),Darwin)
MODULE_FLAGS = -shared -undefined dynamic_lookup -install_name $(@F)
LDFLAGS += -Wl,-dead_strip
else
MODULE_FLAGS = -shared -Wl,-z,nodelete
LDFLAGS += -Wl,--gc-sections
endif

# NAPI_MODULE_INIT defines a function that node-api-headers does not declare.
$(BUILD)/obj/bindings/node/%.o: FLAGS = -Iinclude -Ilib -Ibindings -DNAPI_VERSION=8 \
    -Wno-missing-prototypes -isystem '$(NODE_HEADERS)'
$(BUILD)/obj/bindings/python/%.o: FLAGS = -Iinclude -Ibindings -isystem '$(PYTHON_HEADERS)'

$(OUT)/cubby: $(call objects,cli/*.c cli/*/*.c)
$(OUT)/cubby.node: $(call objects,bindings/node/src/*.c)
$(OUT)/_native.abi3.so: $(call objects,bindings/python/src/*.c)
$(OUT)/cubby $(OUT)/cubby.node $(OUT)/_native.abi3.so: $(LIB_OBJECTS) $(LIBS)
	$(call show,LINK) $(CC) -O2 -s $(LDFLAGS) $(if $(suffix $(@F)),$(MODULE_FLAGS)) -o $@ $^
	$(if $(and $(suffix $(@F)),$(RENAME_LIBC)),$(Q)$(RENAME_LIBC) $@)
