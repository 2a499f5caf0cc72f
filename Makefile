.PHONY: run test test-python plots records bench bench-base bench-quality bench-stages bench-targets bench-python bench-peers bench-ns3 bench-highs bench-radio

# `make bench SAVE=1` and `make bench-quality SAVE=1` make the run the new baseline.
TRACK = cargo bench --locked --bench track -- $(if $(SAVE),--save)

run:
	cargo run --locked -- compare --set network.radius=0.18 --out results/run
	@echo "These times are from a debug build. To measure, use: cargo install --locked --path ."

test:
	cargo test --locked

plots:
	cargo run --release --locked -- paper --out results/paper

# Long runs on the suite's open instances. Whatever beats a record is scored again and replaces it.
LIMIT = 600
PROGRAM = cargo run --release --locked --
SEARCH = $(PROGRAM) suite run --open --no-plot --time-limit $(LIMIT)

records:
	$(SEARCH) --track region --out .bench/records/region --planners graph-dp:junctions=400:polish=2e7:branching=1e10:ascent=2e9
	$(SEARCH) --track any --out .bench/records/any --planners split:starts=96:moves=600,split-exact
	$(SEARCH) --track equal --out .bench/records/equal --planners partition,split
	$(SEARCH) --track lifetime --out .bench/records/lifetime --planners rotation:batches=120,balanced:starts=200
	$(PROGRAM) suite adopt .bench/records

# BASE=REVISION runs that revision in turns with this tree. PARTS picks from quality, cliffs and times.
bench: $(if $(BASE),bench-base)
	$(TRACK) $(PARTS) $(if $(BASE),--base .bench/base/target/release/joinbench)

# A checkout rewrites only the files that differ, so a revision is built once. It is built as this
# tree is, since the benchmarks' dependencies turn on features of the program's.
bench-base:
	test -d .bench/base || git clone --quiet --shared --no-checkout . .bench/base
	commit=$$(git rev-parse --verify '$(BASE)^{commit}') && git -C .bench/base checkout --quiet --force --detach $$commit
	cd .bench/base && cargo bench --locked --bench track --no-run --target-dir target

bench-quality:
	$(TRACK) quality

bench-stages:
	cargo bench --locked -p joinbench-speed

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

# Without -I, the sources beside the script would hide the installed package.
bench-python: .venv/tools
	$(call install-wheel,release)
	.venv/bin/python -I bench-suite/python/speed.py $(REFERENCE)
