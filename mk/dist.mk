# `make dist` makes the archive, and `make conda-package` a channel with the conda package. Both are
# of a prefix of their own that is built with fetched tools, since those ask little of the C library.

.PHONY: dist dist-name dist-stage conda-package test-packages
DIST := $(BUILD)/dist
DIST_NAME = rosehip-$(VERSION)-$(shell uname -m)
DIST_STAGE = $(DIST)/$(DIST_NAME)
DIST_FETCHED := $(if $(FETCHED_READY),$(FETCHED),$(DIST)/fetched)
DIST_TOOLS := $(DIST_FETCHED)/build/bin
DIST_ARCHIVE = $(BUILD)/$(DIST_NAME).tar.xz
XZ_LEVEL ?= 6

# The settings of this make must not reach the next, or it might take the machine's compiler.
dist-stage:
	@FETCHED=$(DIST_FETCHED) scripts/install-dependencies --fetch build
	rm -rf $(DIST_STAGE)
	env -u CFLAGS -u LDFLAGS -u DEBUG -u DESTDIR MAKEFLAGS= make -s -j$(JOBS) BUILD=$(DIST)/prefix \
		FETCHED=$(DIST_FETCHED) PREFIX=$(DIST_STAGE) install

dist: dist-stage
	cd $(DIST_STAGE)/lib/rosehip/kit && find bin lib -type f \( -path 'bin/*' -o -name '*.so*' \) -print0 | \
		xargs -0 "$(abspath $(DIST_TOOLS))/llvm-strip" --strip-unneeded
	$(DIST_TOOLS)/llvm-strip --strip-debug $(DIST_STAGE)/lib/rosehip/kit/lib/clang/*/lib/linux/*.a
	tar -c -I '$(DIST_TOOLS)/xz -T0 -$(XZ_LEVEL)' -f $(DIST)/unfinished.tar.xz -C $(DIST) --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX $(DIST_NAME)
	mv $(DIST)/unfinished.tar.xz $(DIST_ARCHIVE)

dist-name:
	@echo "$(abspath $(DIST_ARCHIVE))"

# In an environment, the kit is the environment itself.
conda-package: dist-stage
	@FETCHED=$(DIST_FETCHED) scripts/install-dependencies conda
	rm -rf $(DIST_STAGE)/lib/rosehip/kit $(BUILD)/channel
	ROSEHIP_STAGE="$(abspath $(DIST_STAGE))" ROSEHIP_VERSION=$(VERSION) LLVM_VERSION=$(LLVM_VERSION) \
		OLDEST_GLIBC=$(OLDEST_GLIBC) $(DIST_FETCHED)/conda-extras/bin/rattler-build build --quiet \
		--recipe packaging/conda --output-dir $(BUILD)/channel --channel conda-forge --test skip
	chmod -R a+rX $(BUILD)/channel

test-packages:
	@$(call prepare)
	@BUILD=$(BUILD) tests/packages/run
