# CUDA's libraries. Each is a face with its own copy of the objects of ROCm's twin, so that a HIP
# program which links NVIDIA's cuBLAS beside our hipBLAS finds none of NVIDIA's names in ours.

CUDA_LIBRARY_VERSIONS := src/libraries/common/cuda_versions.map

# $(call cuda_library,FOLDER,NAME...): -lNAME and -lNAME_static link it. It has no SONAME, so a
# program names it by its whole path, and needs no run path.
cuda_library = $(eval $(call cuda_library_rules,$(1),$(foreach name,$(2), \
	$(addprefix $(TOOLKIT)/lib64/lib$(name),.so _static.a))))
define cuda_library_rules
PRODUCTS += $(BUILD)/lib/librosehip_$(1).so $(2)

$(BUILD)/lib/librosehip_$(1).so: $(call objects,src/libraries/$(1)) $(LIBRARIES_COMMON) $(BASE) \
		$(CUDA_LIBRARY_VERSIONS) | $(BUILD)/lib/librosehip.so
	$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-z,nodelete -Wl,-z,defs -Wl,-Bsymbolic \
		-Wl,--version-script=$(CUDA_LIBRARY_VERSIONS) $$(LIBRARY_RUN_PATH) $$(filter %.o,$$^) \
		$$(filter %.a,$$^) -L$(BUILD)/lib -lrosehip $(C_LIBRARIES) -o $$@

$(call objects,src/libraries/$(1)): private PART_CFLAGS += -Icuda/include -I$(TOOLKIT)/include -I$(BUILD)/include

$(2):
	@mkdir -p $$(@D)
	@echo 'INPUT(../../lib/librosehip_$(1).so)' > $$@
endef

$(call cuda_library,cublas,cublas cublasLt)

CUBLAS_HEADERS := $(addprefix $(TOOLKIT)/include/detail/cublas_,routines.h names.h older.h)
CUBLAS_ENTRIES := $(OBJ)/blas/cublas.o
PRODUCTS += $(CUBLAS_HEADERS)

$(BUILD)/lib/librosehip_cublas.so: $(CUBLAS_ENTRIES) $(call objects,src/libraries/blas)
$(call objects,src/libraries/cublas) $(CUBLAS_ENTRIES): $(CUBLAS_HEADERS) $(BLAS_HEADERS)

$(CUBLAS_HEADERS): $(TOOLKIT)/include/detail/cublas_%.h: $(BLAS_GENERATOR)
	@mkdir -p $(@D)
	$(BLAS_GENERATOR) cublas $* > $@

$(CUBLAS_ENTRIES:.o=.c): $(BLAS_GENERATOR)
	$(BLAS_GENERATOR) cublas c > $@

$(CUBLAS_ENTRIES): %.o: %.c
	$(CC) $(filter-out --coverage,$(ALL_CFLAGS)) -O0 -Icuda/include -I$(TOOLKIT)/include \
		-I$(BUILD)/include -Wno-unused-parameter -MMD -MP -c $< -o $@

$(call cuda_library,cufft,cufft)
$(BUILD)/lib/librosehip_cufft.so: $(call objects,src/libraries/fft)
$(call toolkit_link,lib64/libcufft_static_nocallback.a,cuda/lib64/libcufft_static.a)

$(call cuda_library,curand,curand)

CURAND_KERNELS := $(OBJ)/curand-kernels.co
$(BUILD)/lib/librosehip_curand.so: $(addprefix $(OBJ)/src/libraries/rand/,submit.o discrete.o)
$(call objects,src/libraries/curand): $(RAND_JUMPS)
$(OBJ)/src/libraries/curand/threads.o: $(CURAND_KERNELS)
$(OBJ)/src/libraries/curand/threads.o: private PART_CFLAGS += -Wa,-I$(OBJ)
$(call rand_kernels,$(CURAND_KERNELS),curand,cuda/include/detail/random.h)

# NVTX is all in its headers.
PRODUCTS += $(TOOLKIT)/lib64/libnvToolsExt.so
$(TOOLKIT)/lib64/libnvToolsExt.so:
	@mkdir -p $(@D)
	@echo 'INPUT(libcudart.so)' > $@

# The headers of the libraries that Rosehip lacks. Without them a build might find NVIDIA's.
REFUSED_HEADERS := $(addprefix $(TOOLKIT)/include/,cublasXt.h cudnn.h cufftw.h cufile.h \
	cupti.h curand_mtgp32_host.h curand_mtgp32dc_p_11213.h cusolverDn.h cusolverMg.h cusolverRf.h \
	cusolverSp.h cusparse.h cusparse_v2.h cusparseLt.h nccl.h npp.h nvjpeg.h)
PRODUCTS += $(REFUSED_HEADERS)

$(REFUSED_HEADERS):
	@mkdir -p $(@D)
	@echo '#error "Rosehip does not implement $(@F) for CUDA programs"' > $@
