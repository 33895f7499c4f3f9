# `make aarch64` builds a prefix for Arm on another machine, and `make test-aarch64` tests it under
# qemu-user. TESTS='FILE_OR_FOLDER...' picks some. An Arm machine needs neither: plain `make` does.

.PHONY: aarch64 aarch64-borrowed test-aarch64 test-aarch64-short
CROSS := $(BUILD)-aarch64
CROSS_CC ?= $(filter ccache,$(CC)) aarch64-linux-gnu-gcc

# What is the same for every family is copied from this machine's prefix. So is the kernel compiler,
# since LLVM is too slow to emulate.
BORROWED_AS_IS = $(KC) $(DEVLIB) $(NVPTX_LIBRARY) $(IMPORT_LIBRARY) $(OBJ)/devlib-lowered.ll
BORROWED_SOURCES = $(BLAS_HEADERS) $(BLAS_ENTRIES:.o=.c) $(CUBLAS_HEADERS) $(CUBLAS_ENTRIES:.o=.c) \
	$(RAND_JUMPS) $(RAND_KERNELS) $(CURAND_KERNELS)
BORROWED = $(patsubst $(BUILD)/%,%,$(BORROWED_AS_IS) $(BORROWED_SOURCES))

# The second make takes them all for old, so what is compiled from one that has changed is removed.
aarch64-borrowed: all
	@$(if $(FETCHED_READY),$(error A cross build needs the distribution's LLVM, and $(BUILD) has fetched its own))
	@for file in $(BORROWED); do \
		cmp -s $(BUILD)/$$file $(CROSS)/$$file && continue; \
		case " $(BORROWED_SOURCES) " in *" $(BUILD)/$$file "*) \
			rm -rf $(CROSS)/obj/src/libraries $(CROSS)/obj/blas/*.o;; \
		esac; \
		mkdir -p $$(dirname $(CROSS)/$$file) && cp --remove-destination $(BUILD)/$$file $(CROSS)/$$file || exit; \
	done

# GOALS='differential planter' builds those testers too. The machine's Catch2 has no main for Arm,
# and with this link `rosehip test` builds one.
aarch64: aarch64-borrowed
	@$(MAKE) --no-print-directory BUILD=$(CROSS) CC='$(strip $(CROSS_CC))' AR=aarch64-linux-gnu-ar \
		$(addprefix --old-file=$(CROSS)/,$(BORROWED)) all $(GOALS)
	@mkdir -p $(CROSS)/share/rosehip/catch
	@ln -sfn /usr/include/catch2 $(CROSS)/share/rosehip/catch/catch2

test-aarch64:
	@$(call prepare,aarch64) aarch64
	@MAKEFLAGS='' CC=cc CXX=c++ BUILD=$(CROSS) JOBS=$(JOBS) scripts/emulate-aarch64 tests/run $(TESTS)

# What depends most on the host's family, and needs no engine.
test-aarch64-short: TESTS = $(addprefix tests/,base/machine.c formats/releases.sh tools/hipcc_sides.sh \
	$(addprefix language/,atomics.hip control_flow.hip faults.sh misaligned.sh services.hip waves.hip) \
	$(addprefix runtime/,host_flags.hip launches.c streams.c) memory/allocation.c graph/kernels.hip \
	$(addprefix cuda/,example.sh flushing.cu language.cu warp_functions.cu) check/rounding.sh \
	libraries/exports.sh rand/streams.c sparse/products.c collectives/threads.c)
test-aarch64-short: test-aarch64
