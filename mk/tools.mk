# The command-line tools, and the files by which build systems find the prefix.

TOOLS := $(addprefix $(BUILD)/bin/,$(filter-out common,$(notdir $(wildcard src/tools/*))))
CLANG_ALIASES := $(addprefix $(BUILD)/,bin/amdclang bin/amdclang++ llvm/bin/clang llvm/bin/clang++)
CLANG_CONFIGS := $(foreach folder,bin llvm/bin,$(addprefix $(BUILD)/$(folder)/,clang.cfg clang++.cfg))
PRODUCTS += $(TOOLS) $(CLANG_ALIASES) $(CLANG_CONFIGS) $(BUILD)/share/hip/version $(BUILD)/.info/version

hip_version = $(shell sed -n 's/^.define HIP_VERSION_$(1) //p' include/hip/hip_version.h)

$(foreach tool,$(TOOLS),$(eval $(tool): $(call objects,src/tools/$(notdir $(tool)))))

$(BUILD)/bin/rosehip: TOOL_LIBRARIES = -L$(BUILD)/lib -lrosehip \
	-Wl,--enable-new-dtags,-rpath,'$$ORIGIN/../lib:$$ORIGIN/../lib/rosehip/kit/lib'
$(BUILD)/bin/rosehip: | $(RUNTIME)

$(TOOLS): $(call objects,src/tools/common) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(BASE) $(TOOL_LIBRARIES) $(C_LIBRARIES) -o $@

$(CLANG_ALIASES): | $(BUILD)/bin/hipcc
	@mkdir -p $(@D)
	ln -sfr $(BUILD)/bin/hipcc $@

$(CLANG_CONFIGS): packaging/clang.cfg.in
	@mkdir -p $(@D)
	sed "s|@PREFIX@|$$(realpath --relative-to=$(@D) $(BUILD))|" $< > $@

# Clang knows a HIP installation by this file.
$(BUILD)/share/hip/version: include/hip/hip_version.h
	@mkdir -p $(@D)
	printf 'HIP_VERSION_%s=%s\n' $(foreach part,MAJOR MINOR PATCH,$(part) $(call hip_version,$(part))) > $@

# Build systems read ROCm's version here.
$(BUILD)/.info/version: include/hip/hip_version.h
	@mkdir -p $(@D)
	echo $(call hip_version,MAJOR).$(call hip_version,MINOR).$(call hip_version,PATCH) > $@
