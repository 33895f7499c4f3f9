# PREFIX/cuda, laid out like NVIDIA's toolkit. Each cuda_*.mk adds a part.

TOOLKIT := $(BUILD)/cuda

# $(call toolkit_link,NAME,TARGET): NAME in the toolkit is a link to TARGET in the prefix.
toolkit_link = $(eval $(call toolkit_link_rules,$(TOOLKIT)/$(1),$(BUILD)/$(2)))
define toolkit_link_rules
PRODUCTS += $(1)

$(1):
	@mkdir -p $$(@D)
	@ln -sfnr $(2) $$@
endef

$(call toolkit_link,include/rosehip,include/rosehip)
