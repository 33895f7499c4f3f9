# librosehip, which also answers to the names of ROCm's libraries.

RUNTIME := $(BUILD)/lib/librosehip.so
RUNTIME_OBJECTS := $(call objects,src/runtime)
RUNTIME_VERSIONS := src/runtime/versions.map
RUNTIME_ALIASES := $(addprefix $(BUILD)/lib/,libamdhip64.so libamdhip64.so.6 libamdhip64.so.7 \
	libhiprtc.so libhiprtc.so.6 libhiprtc.so.7 \
	libroctx64.so libroctx64.so.4 libroctracer64.so libroctracer64.so.4 \
	librocprofiler-sdk-roctx.so librocprofiler-sdk-roctx.so.0)
PRODUCTS += $(RUNTIME) $(RUNTIME_ALIASES)

# The kernel cache is keyed on everything that the compiler is built from, and how it is built.
COMPILER_SOURCES := $(sort $(shell find src/abi src/base src/compiler src/devlib -type f)) \
	Makefile mk/compiler.mk mk/devlib.mk mk/nvidia.mk
$(OBJ)/src/base/cache_identity.o: $(COMPILER_SOURCES)
$(OBJ)/src/base/cache_identity.o: PART_CFLAGS = \
	-DCOMPILER_IDENTITY='"$(LLVM_VERSION) $(firstword $(shell cat $(COMPILER_SOURCES) | sha256sum))"'

# On the launch path, packing neighbouring fields into vectors stalls store forwarding.
$(RUNTIME_OBJECTS): PART_CFLAGS += -fno-tree-slp-vectorize

$(call objects,src/runtime/cuda) $(OBJ)/src/runtime/observe/nvtx.o: PART_CFLAGS += -Icuda/include

# nodelete: the workers and exit handlers must outlive the dlclose of a plug-in that brought them.
$(RUNTIME): $(RUNTIME_OBJECTS) $(BASE) $(RUNTIME_VERSIONS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,librosehip.so -Wl,-z,nodelete \
		-Wl,-Bsymbolic -Wl,-z,start-stop-visibility=hidden -Wl,--version-script=$(RUNTIME_VERSIONS) \
		$(RUNTIME_OBJECTS) $(BASE) $(C_LIBRARIES) -o $@

$(RUNTIME_ALIASES): | $(RUNTIME)
	ln -sf librosehip.so $@
