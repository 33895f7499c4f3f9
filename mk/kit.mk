# A prefix that is built with fetched tools gets a kit of them, so that it needs no LLVM elsewhere.

ifdef FETCHED_READY
KIT_READY := $(KIT)/licences/index.txt

# $(call kit_link,NAME,TARGET): NAME in the prefix is a link to TARGET in the kit.
kit_link = $(eval $(call toolkit_link_rules,$(BUILD)/$(1),$(KIT)/$(2)))$(eval $(BUILD)/$(1): | $(KIT_READY))

$(foreach name,cub cuda nv thrust,$(call kit_link,cuda/include/$(name),include/$(name)))
$(call kit_link,share/rosehip/catch/catch2,include/catch2)
$(call kit_link,lib/libomp.so,lib/libomp.so)

$(KIT_READY): $(FETCHED_READY) scripts/make-kit
	scripts/make-kit $(FETCHED)/build $(KIT)

$(KC) $(BUILD)/bin/hipcc: | $(KIT_READY)
endif
