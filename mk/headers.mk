# The public headers and the data files, copied into the prefix.

COPIED := $(shell find cuda include lib share -type f)
PRODUCTS += $(addprefix $(BUILD)/,$(COPIED))

$(addprefix $(BUILD)/,$(COPIED)): $(BUILD)/%: %
	@mkdir -p $(@D)
	@cp $< $@
