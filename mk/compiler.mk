# rosehip-kc, the kernel compiler: the only part that links LLVM.

KC := $(BUILD)/lib/rosehip/rosehip-kc
KC_OBJECTS := $(call objects,src/compiler)
PRODUCTS += $(KC)

# The kit's library goes before any in LD_LIBRARY_PATH.
ifdef FETCHED_READY
LLVM_HEADERS := $(FETCHED)/build/include
LLVM_LIBRARY := $(FETCHED)/build/lib/libLLVM-$(LLVM_VERSION).so \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN/kit/lib',-rpath-link,$(KIT)/lib
else
LLVM_HEADERS = $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBRARY = $(shell $(LLVM_CONFIG) --ldflags --libs)
endif

$(KC_OBJECTS): PART_CFLAGS = -isystem $(LLVM_HEADERS)

$(KC): $(KC_OBJECTS) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LLVM_LIBRARY) $(C_LIBRARIES) -o $@
