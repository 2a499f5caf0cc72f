.PHONY: run test plots bench bench-peers

run:
	cargo run --release --locked -- compare

test:
	cargo test --locked

plots:
	cargo run --release --locked -- paper --out results/paper
