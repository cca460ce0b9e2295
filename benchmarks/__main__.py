"""`python -m benchmarks [--peers] [NAME...]` prints the table of docs/speed.md."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

import click

from benchmarks import peers
from benchmarks.measure import Row, cpu_seconds

NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "measure", "peers", "peer_timings")
]


def times_better(row: Row, other: float) -> float:
    return row.value / other if row.unit.endswith(("/s", "x")) else other / max(row.value, 1e-12)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--peers", "with_peers", is_flag=True, help="Install the peers, and time them too.")
def main(names: tuple[str, ...], with_peers: bool) -> None:
    """Time Arena on an otherwise idle machine."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # it would distort start-up times
    sys.dont_write_bytecode = False
    rivals = peers.measure() if with_peers else {}
    yardstick = cpu_seconds(lambda: sum(i * i for i in range(10**7)))
    click.echo(f"Yardstick: sum(i*i for i in range(10**7)) takes {yardstick:.3f} s\n")
    click.echo("| work | measured | target | peers (our lead) |\n|---|---|---|---|")
    for name in names or NAMES:
        for row in importlib.import_module(f"benchmarks.{name}").rows():
            target = ""
            if row.target is not None:
                met = row.value == row.target or times_better(row, row.target) >= 1
                target = f"{number(row.target)}{'' if met else ' **missed**'}"
            beside = "; ".join(
                f"{peer} {number(value)} ({times_better(row, value):.1f}×)"
                for peer, value in rivals.get(row.peers, {}).items()
            )
            click.echo(f"| {row.work} | {number(row.value)} {row.unit} | {target} | {beside} |")


if __name__ == "__main__":
    main()
