# The driver API is in librosehip too, so -lcuda finds what -lcudart does. Nothing here may be called
# libcuda.so.1, which is NVIDIA's driver.

$(call toolkit_link,lib64/libcuda.so,cuda/lib64/libcudart.so)

PRODUCTS += $(TOOLKIT)/lib64/stubs/libcuda.so

$(TOOLKIT)/lib64/stubs/libcuda.so:
	@mkdir -p $(@D)
	@echo 'INPUT(../libcudart.so)' > $@
