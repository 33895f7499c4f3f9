# devlib.bc, the device library. It names no chip, so it serves every chip and both wave sizes.

DEVLIB := $(BUILD)/lib/rosehip/devlib.bc
PRODUCTS += $(DEVLIB)

DEVLIB_COMPILE = $(CLANG) --target=amdgcn-amd-amdhsa -nogpulib -nostdlibinc -std=c17 -O2 -Wall -Wextra \
	-Werror -Isrc -ffp-contract=off -fdenormal-fp-math=dynamic -fno-vectorize -fno-slp-vectorize \
	-fno-jump-tables -fno-strict-aliasing -fno-ident -Xclang -mcode-object-version=none \
	-fno-convergent-functions -MMD -MP -emit-llvm -c $< -o $@

# Each math file is compiled for float and again for double.
DEVLIB_MATH := $(basename $(wildcard src/devlib/math/*.c))
DEVLIB_PARTS := $(patsubst %.c,%.bc,$(wildcard src/devlib/*.c)) $(DEVLIB_MATH:=.f32.bc) $(DEVLIB_MATH:=.f64.bc)

$(addprefix $(OBJ)/,$(DEVLIB_PARTS)): mk/devlib.mk

$(DEVLIB): $(addprefix $(OBJ)/,$(DEVLIB_PARTS))
	@mkdir -p $(@D)
	$(LLVM_LINK) $^ -o $@

# Lowering all of it fails on a call of anything that has no row in src/abi/primitives.def.
PRODUCTS += $(OBJ)/devlib-lowered.ll
$(OBJ)/devlib-lowered.ll: $(DEVLIB) $(KC)
	$(KC) cpu --cpu=generic-8 --passes=link-builtins,refuse-unsupported $(DEVLIB) > $@

$(OBJ)/%.f32.bc: %.c
	@mkdir -p $(@D)
	$(DEVLIB_COMPILE) -DREAL_BITS=32

$(OBJ)/%.f64.bc: %.c
	@mkdir -p $(@D)
	$(DEVLIB_COMPILE) -DREAL_BITS=64

$(OBJ)/%.bc: %.c
	@mkdir -p $(@D)
	$(DEVLIB_COMPILE)
