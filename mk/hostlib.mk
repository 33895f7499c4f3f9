# The helpers that Clang's host code calls and libgcc lacks. Every link gets them.

HOST_BUILTINS := $(BUILD)/lib/librosehip_builtins.a
PRODUCTS += $(HOST_BUILTINS)

$(HOST_BUILTINS): $(call objects,src/hostlib)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# It goes into users' programs, which lack what our instrumented builds would have it call.
$(call objects,src/hostlib): ALL_CFLAGS := $(filter-out --coverage -fsanitize=%,$(ALL_CFLAGS))
