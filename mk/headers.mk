# The public headers, copied into the prefix.

PRODUCTS += $(addprefix $(BUILD)/,$(shell find include -type f 2>/dev/null))

$(BUILD)/include/%: include/%
	@mkdir -p $(@D)
	@cp $< $@
