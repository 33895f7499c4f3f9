# librosehip, which also answers to the names of ROCm's libraries.

RUNTIME := $(BUILD)/lib/librosehip.so
RUNTIME_OBJECTS := $(call objects,src/runtime)
RUNTIME_ALIASES := $(BUILD)/lib/libamdhip64.so $(BUILD)/lib/libhiprtc.so
PRODUCTS += $(if $(RUNTIME_OBJECTS),$(RUNTIME) $(RUNTIME_ALIASES))

# nodelete: the workers and exit handlers must outlive the dlclose of a plug-in that brought them.
$(RUNTIME): $(RUNTIME_OBJECTS) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,librosehip.so -Wl,-z,nodelete \
		-Wl,-Bsymbolic $^ -o $@

$(RUNTIME_ALIASES): | $(RUNTIME)
	ln -sf librosehip.so $@
