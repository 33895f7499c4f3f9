# nvptx.bc, the part of the device library that is written for NVIDIA's instructions.

NVPTX_LIBRARY := $(BUILD)/lib/rosehip/nvptx.bc
NVPTX_PARTS := $(patsubst %.c,$(OBJ)/%.bc,$(wildcard src/devlib/nvptx/*.c))
PRODUCTS += $(NVPTX_LIBRARY)

$(NVPTX_LIBRARY): $(NVPTX_PARTS)
	@mkdir -p $(@D)
	$(LLVM_LINK) $^ -o $@

# Their assembly is the business of one thread, so LLVM may unroll loops around it.
$(patsubst %,$(OBJ)/src/devlib/nvptx/%.bc,mbarrier texture video): PART_FLAGS = -fno-convergent-functions -fno-strict-aliasing

$(NVPTX_PARTS): $(OBJ)/%.bc: %.c
	@mkdir -p $(@D)
	$(CLANG) --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx81 -nogpulib -nostdlibinc \
		-ffreestanding -std=c17 -O2 -Wall -Wextra -Werror -Isrc -ffp-contract=off -fno-ident \
		$(PART_FLAGS) -MMD -MP -emit-llvm -c $< -o $@

# `make gpu-tests` only builds, into a folder that can be taken to the machine with the GPU.
GPU_TESTS ?= $(BUILD)/gpu-tests
.PHONY: gpu-tests test-gpu

gpu-tests:
	@$(call prepare,test) differential
	@rm -rf $(GPU_TESTS)/programs
	@BUILD=$(BUILD) tests/run-gpu --export $(GPU_TESTS)

test-gpu: gpu-tests
	@$(GPU_TESTS)/run
