"""Times the playbooks beside their floors. ONLY=cluster,scale picks rows, and RUNS=3 reports medians."""

import json
import os
import statistics
from collections import defaultdict
from collections.abc import Iterator

import lab

from . import build, day_two
from .timing import Row
from .validate import SIZES, measure_validate

REPORT = lab.paths.OUTPUT / "bench.json"
# Rows that share a cluster are measured together.
IN_THE_LAB = {
    build.ROWS: build.rows,
    tuple(build.SHAPES): build.shape_rows,
    ("upgrade",): day_two.upgrade_rows,
    day_two.RECOVERY_ROWS: day_two.recovery_rows,
}
ROWS = (*(name for names in IN_THE_LAB for name in names), *(f"validate_{size}" for size in SIZES))


def measure(wanted: set[str]) -> Iterator[Row]:
    for row in measure_validate(size for size in SIZES if f"validate_{size}" in wanted):
        print(f"{row['name']}: peak memory {row['peak_mib']} MiB")
        yield row["name"], row["seconds"], row["floor_seconds"]
    for names, rows in IN_THE_LAB.items():
        if wanted.intersection(names):
            try:
                yield from (row for row in rows(wanted) if row[0] in wanted)
            finally:
                lab.down()


def main() -> None:
    only = list(filter(None, os.environ.get("ONLY", "").split(","))) or ROWS
    wanted = {row for row in ROWS if row in only or ("validate" in only and row.startswith("validate"))}
    if unknown := set(only) - {*ROWS, "validate"}:
        raise SystemExit(f"ONLY names {', '.join(sorted(unknown))}. The rows are: {', '.join(ROWS)}")
    samples = defaultdict(list)
    for _ in range(int(os.environ.get("RUNS", "1"))):
        for name, seconds, floor_seconds in measure(wanted):
            print(f"{name}: {seconds:.1f} s beside {floor_seconds:.1f} s", flush=True)
            samples[name].append((seconds, floor_seconds))
    report = []
    print(f"\n{'':18}{'seconds':>9}{'floor':>9}{'ratio':>7}")
    for name in filter(samples.__contains__, ROWS):
        seconds, floor_seconds = (round(statistics.median(column), 2) for column in zip(*samples[name], strict=True))
        print(f"{name:18}{seconds:9.1f}{floor_seconds:9.1f}{seconds / floor_seconds:7.2f}")
        report.append({"name": name, "seconds": seconds, "floor_seconds": floor_seconds})
    REPORT.parent.mkdir(exist_ok=True)
    REPORT.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
