# nvcc, and the names by which other compilers link the runtime.

# A copy, since some builds follow a link to find the toolkit.
PRODUCTS += $(TOOLKIT)/bin/nvcc
$(TOOLKIT)/bin/nvcc: $(BUILD)/bin/hipcc
	@mkdir -p $(@D)
	@cp --remove-destination $< $@

$(call toolkit_link,lib,cuda/lib64)
$(call toolkit_link,lib64/librosehip.so,lib/librosehip.so)

# CMake knows a toolkit by this folder.
PRODUCTS += $(TOOLKIT)/nvvm/libdevice
$(TOOLKIT)/nvvm/libdevice:
	@mkdir -p $@

# A program that links cudart_static has no run path. So both names are linker scripts for a filter
# with no SONAME: the program then names it by its whole path, and it brings librosehip.
CUDART_FILTER := $(BUILD)/lib/rosehip/cudart.so
CUDART_SCRIPTS := $(addprefix $(TOOLKIT)/lib64/,libcudart.so libcudart_static.a)
EMPTY_ARCHIVES := $(addprefix $(TOOLKIT)/lib64/,libcudadevrt.a libculibos.a)
PRODUCTS += $(CUDART_FILTER) $(CUDART_SCRIPTS) $(EMPTY_ARCHIVES)

$(CUDART_FILTER): $(BUILD)/lib/librosehip.so
	@mkdir -p $(@D)
	nm -D --defined-only $< | sed -n 's/.* T \([A-Za-z0-9_]*\).*/void \1(void) {}/p' | \
		$(CC) -w -shared -fPIC -nostdlib -Wl,--filter=librosehip.so -Wl,-rpath,'$$ORIGIN/..' -x c - -o $@

$(CUDART_SCRIPTS):
	@mkdir -p $(@D)
	@echo 'INPUT(../../lib/rosehip/cudart.so ../../lib/librosehip_builtins.a)' > $@

$(EMPTY_ARCHIVES):
	@mkdir -p $(@D)
	@$(AR) rc $@
