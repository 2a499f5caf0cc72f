.PHONY: run test test-python plots bench bench-quality bench-targets bench-python bench-peers bench-ns3 bench-highs bench-radio

# `make bench SAVE=1` and `make bench-quality SAVE=1` make the run the new baseline.
TRACK = cargo bench --locked --bench track -- $(if $(SAVE),--save)

run:
	cargo run --locked -- compare --set network.radius=0.18 --out results/run
	@echo "These times are from a debug build. To measure, use: cargo install --locked --path ."

test:
	cargo test --locked

plots:
	cargo run --release --locked -- paper --out results/paper

bench:
	rm -rf .bench/criterion
	CRITERION_HOME="$(CURDIR)/.bench/criterion" cargo bench --locked -p joinbench-speed -- --quiet
	$(TRACK) --timed

bench-quality:
	$(TRACK)

bench-targets:
	cargo bench --locked --bench targets

bench-peers: bench-ns3 bench-highs

bench-ns3:
	python3 bench-suite/peers/ns3.py

bench-highs bench-radio: bench-%: .bench/peers/tools
	.bench/peers/bin/python bench-suite/peers/$*.py

.bench/peers/tools: bench-suite/peers/requirements.txt
	python3 -m venv .bench/peers
	.bench/peers/bin/pip install --quiet --requirement $<
	touch $@

# The Python package is built as a wheel, and installed in .venv with the tools that check it.
PROFILE = dev
REFERENCE = ../shared

define install-wheel
	rm -rf .venv/wheel
	.venv/bin/maturin build --profile $(1) --interpreter .venv/bin/python --out .venv/wheel
	.venv/bin/pip install --quiet --force-reinstall --no-deps .venv/wheel/*.whl
endef

.venv/tools: bench-suite/python/requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --requirement $<
	touch $@

test-python: .venv/tools
	$(call install-wheel,$(PROFILE))
	.venv/bin/python -B -m pytest

bench-python: .venv/tools
	$(call install-wheel,release)
	.venv/bin/python bench-suite/python/speed.py $(REFERENCE)
