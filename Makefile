# Builds Rosehip into $(BUILD), a relocatable prefix laid out like ROCm's.
# Each part has its rules in mk/ and adds what it makes to PRODUCTS.

# DEBUG=1 asserts the invariants and verifies the IR, in a prefix of its own.
DEBUG ?= 0
BUILD ?= $(if $(filter 1,$(DEBUG)),build-debug,build)
LLVM_VERSION := $(shell sed -n 's/^.define ROSEHIP_LLVM //p' src/base/llvm_version.h)
CFLAGS ?= $(if $(filter 1,$(DEBUG)),-O1 -g,-O2)

# The tools are those that scripts/install-dependencies has fetched, if it has, or else the machine's.
export FETCHED ?= $(BUILD)/fetched
FETCHED_READY := $(wildcard $(FETCHED)/build/ready)
ifdef FETCHED_READY
CC := $(wildcard $(FETCHED)/build/bin/*-conda-linux-gnu-gcc)
CLANG := $(FETCHED)/build/bin/clang-$(LLVM_VERSION)
LLVM_LINK := $(FETCHED)/build/bin/llvm-link
else
CLANG ?= clang-$(LLVM_VERSION)
LLVM_CONFIG ?= llvm-config-$(LLVM_VERSION)
LLVM_LINK ?= llvm-link-$(LLVM_VERSION)
endif

ifeq ($(filter-out all install package,$(MAKECMDGOALS))$(shell command -v $(CLANG)),)
$(error There is no $(CLANG). `make demo` or scripts/install-dependencies gets it)
endif

OBJ := $(BUILD)/obj
KIT := $(BUILD)/lib/rosehip/kit
ALL_CFLAGS = -std=c17 -D_GNU_SOURCE -D__HIP_PLATFORM_AMD__ -Wall -Wextra -Werror -fPIC \
	-fvisibility=hidden -fopenmp-simd -fsigned-char -Isrc -Iinclude -DDEBUG_BUILD=$(DEBUG) $(CFLAGS)

# glibc has had them all in one library since 2.34.
C_LIBRARIES := -pthread -Wl,--as-needed -lm -ldl -lrt

# $(call objects,FOLDER...): an object for each C file below the folders.
objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(shell find $(1) -name '*.c' 2>/dev/null)))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean
PRODUCTS :=
BASE := $(OBJ)/libbase.a

include $(sort $(wildcard mk/*.mk))

all: $(PRODUCTS)

$(BASE): $(call objects,src/base)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# The list of headers names its object through OBJ, since BUILD may be spelt in more than one way.
$(OBJ)/%.o: %.c $(FETCHED_READY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(PART_CFLAGS) -MMD -MP -MT '$$(OBJ)/$*.o' -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
