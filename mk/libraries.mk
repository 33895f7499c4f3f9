# The math libraries. Each folder of src/libraries/ is one shared object, librosehip_FOLDER.so,
# which answers to the names of ROCm's. A file mk/library_FOLDER.mk calls the functions here.

LIBRARIES_COMMON := $(OBJ)/libcommon.a

# The engines are found in LD_LIBRARY_PATH, then in the kit, and then in the system's folders.
LIBRARY_RUN_PATH := -Wl,--enable-new-dtags,-rpath,'$$ORIGIN:$$ORIGIN/rosehip/kit/lib'

$(LIBRARIES_COMMON): $(call objects,src/libraries/common)
	rm -f $@ && $(AR) rcs $@ $^

# GCC makes no vectors of a choice between floats while it thinks that one of them may trap.
$(OBJ)/src/libraries/common/float8.o: PART_CFLAGS = -fno-trapping-math

# It is loaded where there is no libc yet, so it takes none of the flags that would instrument it.
PRODUCTS += $(BUILD)/lib/rosehip/heap.so
$(BUILD)/lib/rosehip/heap.so: src/libraries/heap/heap.c src/libraries/heap/heap.h
	@mkdir -p $(@D)
	$(CC) -std=c17 -O2 -Wall -Wextra -Werror -fno-builtin -fPIC -Isrc -shared -nostdlib $< -o $@

# $(call library,FOLDER,SONAME...): a SONAME is such as libhipfft.so.0, and brings libhipfft.so too.
# More objects or libraries of ours may be added as prerequisites.
# nodelete: queued calls and graphs point into it.
library = $(eval $(call library_rules,$(1),$(addprefix $(BUILD)/lib/,$(2) $(basename $(2)))))
define library_rules
PRODUCTS += $(BUILD)/lib/librosehip_$(1).so $(2)

$(BUILD)/lib/librosehip_$(1).so: $(call objects,src/libraries/$(1)) $(LIBRARIES_COMMON) $(BASE) \
		| $(BUILD)/lib/librosehip.so
	$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-soname,$$(@F) -Wl,-z,nodelete -Wl,-z,defs \
		-Wl,-Bsymbolic $$(LIBRARY_RUN_PATH) $$(filter-out %.a,$$^) $$(filter %.a,$$^) \
		-L$(BUILD)/lib -lrosehip $(C_LIBRARIES) -o $$@

$(2): | $(BUILD)/lib/librosehip_$(1).so
	ln -sf librosehip_$(1).so $$@
endef

# $(call cmake_package,PACKAGE,TARGET,LIBRARY,VERSION): find_package(PACKAGE) gives TARGET, which
# links lib/LIBRARY.
cmake_package = $(eval $(call cmake_package_rules,$(1),$(2),$(3),$(4),$(BUILD)/lib/cmake/$(1)))
define cmake_package_rules
PRODUCTS += $(5)/$(1)-config.cmake $(5)/$(1)-config-version.cmake

$(5)/$(1)-config.cmake $(5)/$(1)-config-version.cmake: $(5)/$(1)-%: packaging/library-%.in
	@mkdir -p $$(@D)
	@sed -e 's/@PACKAGE@/$(1)/g' -e 's/@TARGET@/$(2)/g' -e 's/@LIBRARY@/$(3)/g' \
		-e 's/@VERSION@/$(4)/g' $$< > $$@
endef

# $(call ptx,FOLDER,KERNEL,FILE): FILE.c of the folder has INCLUDE_PTX(KERNEL), of its KERNEL.cu.
ptx = $(eval $(call ptx_rules,src/libraries/$(1),$(2),$(3)))
define ptx_rules
$(OBJ)/$(1)/$(2).ptx: $(1)/$(2).cu
	@mkdir -p $$(@D)
	$$(CLANG) -x cuda --cuda-device-only --cuda-gpu-arch=sm_70 --cuda-feature=+ptx81 --cuda-path=/ \
		-nogpuinc -nogpulib -ffreestanding -O2 -Wall -Wextra -Werror -Isrc -fno-ident \
		-MMD -MP -MF $$@.d -S $$< -o $$@

$(OBJ)/$(1)/$(3).o: $(OBJ)/$(1)/$(2).ptx
$(OBJ)/$(1)/$(3).o: PART_CFLAGS = -Wa,-I$(OBJ)/$(1)
endef
