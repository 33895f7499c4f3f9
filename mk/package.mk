# `make install` copies the prefix, which can then be moved. `make package` wraps it in a .deb.

.PHONY: install package
PREFIX ?= /opt/rosehip
VERSION := $(shell sed -n 's/^.define ROSEHIP_VERSION "\(.*\)"/\1/p' src/base/prefix.h)
OLDEST_GLIBC = $(shell bash -c '. scripts/tools.sh && echo $$OLDEST_GLIBC')
DEB_ROOT := $(OBJ)/deb
PKG_CONFIG_FILES := $(BUILD)/lib/pkgconfig/hip.pc $(BUILD)/lib/pkgconfig/rosehip.pc
PRODUCTS += $(PKG_CONFIG_FILES)

$(PKG_CONFIG_FILES): packaging/hip.pc.in $(BUILD)/.info/version
	@mkdir -p $(@D)
	sed "s/@VERSION@/$$(cat $(BUILD)/.info/version)/" $< > $@

# Files are replaced rather than overwritten, since programs may be running from them.
install: export INSTALL_FOLDER = $(DESTDIR)$(PREFIX)
install: all
	mkdir -p "$$INSTALL_FOLDER/share/doc/rosehip"
	cp -RP --remove-destination $(addprefix $(BUILD)/,.info bin cuda include lib llvm share) "$$INSTALL_FOLDER"
	cp -R LICENSE $(wildcard README.md CHANGELOG.md docs) examples "$$INSTALL_FOLDER/share/doc/rosehip"

ifdef FETCHED_READY
DEB_DEPENDS = libc6 (>= $(OLDEST_GLIBC))
else
DEB_DEPENDS = libc6 (>= $(lastword $(shell getconf GNU_LIBC_VERSION))), libllvm$(LLVM_VERSION), \
	clang-$(LLVM_VERSION), lld-$(LLVM_VERSION), libopenblas0, liblapacke
DEB_RECOMMENDS = catch2, libcu++-dev, libcub-dev, libthrust-dev, libfftw3-double3, libfftw3-single3, \
	libomp-$(LLVM_VERSION)-dev,
endif

# Only the names that ROCm does not use go into /usr. The libraries' are there for programs that
# another compiler linked with no run path.
package: all
	rm -rf $(DEB_ROOT)
	$(MAKE) --no-print-directory install DESTDIR=$(DEB_ROOT) PREFIX=/opt/rosehip
	mkdir -p $(DEB_ROOT)/DEBIAN $(addprefix $(DEB_ROOT)/usr/,bin lib share/doc/rosehip)
	ln -s /opt/rosehip/bin/rosehip $(DEB_ROOT)/usr/bin/rosehip
	ln -s $(patsubst $(BUILD)/%,/opt/rosehip/%,$(filter $(BUILD)/lib/librosehip%so,$(PRODUCTS))) \
		$(DEB_ROOT)/usr/lib
	cp LICENSE $(DEB_ROOT)/usr/share/doc/rosehip/copyright
	$(if $(FETCHED_READY),ln -s /opt/rosehip/lib/rosehip $(DEB_ROOT)/usr/lib)
	sed -e 's/@VERSION@/$(VERSION)/' -e "s/@ARCHITECTURE@/$$(dpkg --print-architecture)/" \
		-e 's/@DEPENDS@/$(DEB_DEPENDS)/' -e 's/@RECOMMENDS@/$(DEB_RECOMMENDS)/' \
		packaging/control.in > $(DEB_ROOT)/DEBIAN/control
	chmod -R u=rwX,go=rX $(DEB_ROOT)
	dpkg-deb --root-owner-group --build $(DEB_ROOT) $(BUILD)
