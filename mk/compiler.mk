# rosehip-kc, the kernel compiler: the only part that links LLVM.

KC := $(BUILD)/lib/rosehip/rosehip-kc
KC_OBJECTS := $(call objects,src/compiler)
PRODUCTS += $(KC)

$(KC_OBJECTS): PART_CFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)

$(KC): $(KC_OBJECTS) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell $(LLVM_CONFIG) --ldflags --libs) -lm -o $@
