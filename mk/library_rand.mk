# hipRAND and rocRAND. The build computes their jump tables, and compiles their kernels with its own hipcc.

$(call library,rand,libhiprand.so.1 librocrand.so.1)
$(call cmake_package,hiprand,hip::hiprand,libhiprand.so.1,2.11.0)
$(call cmake_package,rocrand,roc::rocrand,librocrand.so.1,3.2.0)

RAND_JUMPS := $(BUILD)/include/rosehip/random/jumps.h
RAND_KERNELS := $(OBJ)/rand-kernels.co
RAND_OBJECTS := $(call objects,src/libraries/rand)
PRODUCTS += $(RAND_JUMPS)

$(OBJ)/rand-jumps: $(OBJ)/src/libraries/rand_tables/jumps.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(RAND_JUMPS): $(OBJ)/rand-jumps
	@mkdir -p $(@D)
	$< > $@

$(RAND_OBJECTS): $(RAND_JUMPS)
$(RAND_OBJECTS): private PART_CFLAGS = -I$(BUILD)/include -Wa,-I$(OBJ)
$(OBJ)/src/libraries/rand/threads.o: $(RAND_KERNELS)

# $(call rand_kernels,FILE,FOLDER,HEADERS): FILE is the code object of the folder's kernels.hip.
# With PTX, an NVIDIA machine needs no compiler. Without libdevice and contraction, it gives the
# CPU's numbers. Any build of the tools will do, so a change in them does not make this again.
rand_kernels = $(eval $(rand_kernels_rule))
define rand_kernels_rule
$(1): src/libraries/$(2)/kernels.hip $(wildcard src/libraries/rand/*.h src/libraries/$(2)/*.h) $(RAND_JUMPS) $(3) \
		$(addprefix $(BUILD)/,$(wildcard include/rocrand/*.h include/rocrand/detail/*.h include/rosehip/random/*.h)) \
		| $(addprefix $(BUILD)/,$(COPIED) bin/hipcc share/hip/version) $(KC) $(DEVLIB) $(BUILD)/lib/rosehip/nvptx.bc
	env -u HIPCC_COMPILE_FLAGS_APPEND ROSEHIP_LIBDEVICE= ROSEHIP_CACHE_DIR=$(OBJ)/cache \
		$(BUILD)/bin/hipcc --genco --offload-arch=gfx1030 --offload-arch=sm_70 -ffp-contract=off \
		-Wall -Wextra -Werror -Isrc -idirafter cuda/include $$< -o $$@
endef

$(call rand_kernels,$(RAND_KERNELS),rand,)
