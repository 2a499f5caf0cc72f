"""Running and timing the programs that are compared."""
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def execute(*command: object) -> tuple[str, float]:
    """A command's output and its CPU seconds. joinbench gets one thread."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    words, before = [*map(str, command)], used()
    try:
        environment = os.environ | {"RAYON_NUM_THREADS": "1"}
        done = subprocess.run(words, check=False, capture_output=True, text=True, env=environment)
    except OSError as error:
        sys.exit(f"{words[0]} did not start: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout, used() - before


def joinbench_binary() -> str:
    """The binary that JOINBENCH names, or else a release build."""
    if given := os.environ.get("JOINBENCH"):
        return given
    log, _ = execute("cargo", "build", "--release", "--locked", "--bin", "joinbench",
                     "--manifest-path", HERE.parents[1] / "Cargo.toml", "--message-format=json-render-diagnostics")
    return next(str(path) for line in log.splitlines() if (path := json.loads(line).get("executable")))


def overrides(*settings: str) -> list[str]:
    """The flags that change the built-in scenario."""
    return [word for setting in settings for word in ("--set", setting)]
