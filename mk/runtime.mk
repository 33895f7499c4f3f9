# librosehip, which also answers to the names of ROCm's libraries.

RUNTIME := $(BUILD)/lib/librosehip.so
RUNTIME_OBJECTS := $(call objects,src/runtime)
RUNTIME_ALIASES := $(addprefix $(BUILD)/lib/,libamdhip64.so libamdhip64.so.6 libhiprtc.so libhiprtc.so.6)
PRODUCTS += $(if $(RUNTIME_OBJECTS),$(RUNTIME) $(RUNTIME_ALIASES))

# nodelete: the workers and exit handlers must outlive the dlclose of a plug-in that brought them.
$(RUNTIME): $(RUNTIME_OBJECTS) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-soname,librosehip.so -Wl,-z,nodelete \
		-Wl,-Bsymbolic $^ -o $@

$(RUNTIME_ALIASES): | $(RUNTIME)
	ln -sf librosehip.so $@
