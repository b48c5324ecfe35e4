# Thin wrappers: the work is in CMake and in scripts/.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VITEST = npx vitest run

.PHONY: build run test test-unit test-sanitized test-fuzz lint format clean
.NOTPARALLEL:

build:
	@scripts/install_dependencies.sh build
	cmake -S . -B build -G Ninja --log-level=WARNING
	cmake --build build -j $(JOBS)
	npm run --silent build

run: build
	@scripts/install_dependencies.sh browser
	@scripts/demo.sh

test: test-unit test-sanitized test-fuzz
	$(VITEST)

test-unit: build
	@scripts/install_dependencies.sh browser test
	cmake -S . -B build --log-level=WARNING
	cmake --build build -j $(JOBS) --target unit-tests
	ctest --test-dir build --output-on-failure

test-sanitized: build
	@scripts/install_dependencies.sh test
	cmake -S . -B build/sanitized -G Ninja --log-level=WARNING -DBSK_SANITIZE=ON
	cmake --build build/sanitized -j $(JOBS) --target unit-tests
	ctest --test-dir build/sanitized --output-on-failure

test-fuzz:
	@scripts/install_dependencies.sh build test
	scripts/fuzz.sh

lint: build
	@scripts/install_dependencies.sh test lint
	scripts/lint_cpp.sh
	npm run --silent lint

format:
	@scripts/install_dependencies.sh build lint
	git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs clang-format -i
	npx biome check --write

clean:
	rm -rf build

include $(wildcard cmake/*.mk)
