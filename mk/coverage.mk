# `make coverage` runs the tests on an instrumented debug build, and reports the lines that ran.
# TESTS='FILE_OR_FOLDER...' picks some. Each source's annotated page is in $(COVERAGE)/report/.

.PHONY: coverage
COVERAGE := $(BUILD)-coverage
COVERAGE_SETTINGS := BUILD=$(COVERAGE) DEBUG=1 LDFLAGS=--coverage \
	CFLAGS='-O0 -g --coverage -fprofile-update=atomic'

coverage:
	@scripts/install-dependencies build test coverage
	@$(MAKE) --no-print-directory -s -j$(JOBS) $(COVERAGE_SETTINGS) all
	@find $(COVERAGE) -name '*.gcda' -delete
	@MAKEFLAGS='' $(COVERAGE_SETTINGS) JOBS=$(JOBS) tests/run $(TESTS)
	@scripts/report-coverage $(COVERAGE)
