# Installing and packaging. See docs/install.md.
PREFIX ?= /usr/local
PACKAGE = scripts/packaging/package.sh build/packages

.PHONY: install uninstall package package-linux package-windows

# Under sudo a build would leave files in the checkout that its owner cannot replace.
install: $(if $(SUDO_USER),,build)
	@scripts/packaging/install.sh install "$(PREFIX)"

uninstall:
	@scripts/packaging/install.sh uninstall "$(PREFIX)"

package: package-linux package-windows

package-linux: build
	@scripts/install_dependencies.sh package
	@$(PACKAGE) tarball deb extension

package-windows: windows
	@scripts/install_dependencies.sh package
	@$(PACKAGE) windows
