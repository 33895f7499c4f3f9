# hipBLAS, rocBLAS and hipBLASLt. A program of ours writes the routines' headers and entry points.

$(call library,blas,libhipblas.so.2 librocblas.so.4 libhipblaslt.so.0)
$(call cmake_package,hipblas,roc::hipblas,librosehip_blas.so,2.3.0)
$(call cmake_package,rocblas,roc::rocblas,librosehip_blas.so,4.3.0)
$(call cmake_package,hipblaslt,roc::hipblaslt,librosehip_blas.so,0.10.0)
$(call cmake_package,hipblas-common,roc::hipblas-common,librosehip_blas.so,1.0.0)

BLAS_GENERATOR := $(OBJ)/blas/generate
BLAS_HEADERS := $(BUILD)/include/hipblas/routines.h $(BUILD)/include/rocblas/routines.h
BLAS_ENTRIES := $(OBJ)/blas/hipblas.o $(OBJ)/blas/rocblas.o
BLAS_FACES := $(patsubst %.c,$(OBJ)/%.o,$(wildcard src/libraries/blas/*.c src/libraries/blas/lt/*.c))
PRODUCTS += $(BLAS_HEADERS)

$(BUILD)/lib/librosehip_blas.so: $(BLAS_ENTRIES)

$(BLAS_GENERATOR): $(call objects,src/libraries/blas_generator) \
		$(addprefix $(OBJ)/src/libraries/blas/core/,routine.o element.o) $(LIBRARIES_COMMON) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(C_LIBRARIES) -o $@

$(BLAS_HEADERS): $(BUILD)/include/%/routines.h: $(BLAS_GENERATOR)
	@mkdir -p $(@D)
	$(BLAS_GENERATOR) $* routines > $@

$(BLAS_ENTRIES:.o=.c): $(OBJ)/blas/%.c: $(BLAS_GENERATOR)
	$(BLAS_GENERATOR) $* c > $@

$(BLAS_FACES) $(BLAS_ENTRIES): $(BLAS_HEADERS)
$(BLAS_FACES): private PART_CFLAGS = -I$(BUILD)/include

# Each only fills in a struct, so there is nothing to optimise or to count. Some take hints that they
# do not need, and a _v2 form is an alias with other complex types.
$(BLAS_ENTRIES): %.o: %.c
	$(CC) $(filter-out --coverage,$(ALL_CFLAGS)) -O0 -I$(BUILD)/include -Wno-unused-parameter \
		-Wno-attribute-alias -MMD -MP -c $< -o $@

# A product of complex numbers is four of real ones, as on a GPU, with no care for infinities.
$(OBJ)/src/libraries/blas/cpu/elementwise.o: PART_CFLAGS = -fcx-limited-range

# GCC makes no vectors of a choice between floats while it thinks that one of them may trap.
$(OBJ)/src/libraries/blas/lt/loops.o: PART_CFLAGS = -fno-trapping-math -ffp-contract=fast
