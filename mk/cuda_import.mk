# cuda.bc, which the importer links into CUDA programs. A function of it is convergent if it needs
# to be, and may be given a value that was never set, as a shuffle often is.

IMPORT_LIBRARY := $(BUILD)/lib/rosehip/cuda.bc
IMPORT_PARTS := $(patsubst %.c,$(OBJ)/%.bc,$(wildcard src/devlib/cuda/*.c))
PRODUCTS += $(IMPORT_LIBRARY)

$(IMPORT_LIBRARY): $(IMPORT_PARTS)
	@mkdir -p $(@D)
	$(LLVM_LINK) $^ -o $@

$(IMPORT_PARTS): $(OBJ)/%.bc: %.c
	@mkdir -p $(@D)
	$(DEVLIB_COMPILE) -fconvergent-functions -fno-builtin -Xclang -no-enable-noundef-analysis
