"""The command that reproduces published results."""

import shlex
from pathlib import Path

import click

from arena_tui.cli import options


@click.command()
@click.argument("studies", nargs=-1, metavar="[STUDY]...")
@click.option("--all", "every", is_flag=True, help="Run every study.")
@click.option("--quick", is_flag=True, help="Fewer seeds or steps: under a minute for each.")
@click.option("--seed", metavar="S", help="The master seed.  [default: the study's own]")
@options.workers
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.html",
    help="The report.  [default: results/STUDY-TIME.html]",
)
@options.as_json
def reproduce(
    studies: tuple[str, ...],
    every: bool,
    quick: bool,
    seed: str | None,
    workers: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Reproduce published results, and write a report. With no STUDY, list them."""
    import arena_tournaments
    from arena.catalogue.registry import registry
    from arena_tui.cli.output import command, print_json, progress_bar, remark
    from arena_tui.cli.print_results import show_findings, show_studies

    known = registry().studies
    names = list(known.checked() if every else dict.fromkeys(known[n].name for n in studies))
    if not names:
        show_studies({name: each.summary for name, each in known.checked().items()}, as_json)
        return
    path = _claim(out, names[0] if len(names) == 1 else "studies")
    again = command("reproduce", *names) + " --quick" * quick
    again += f" --seed={shlex.quote(seed)}" if seed else ""
    found = {}
    try:
        for name in names:
            with progress_bar() as progress:
                found[name] = arena_tournaments.reproduce(
                    name, quick, seed=seed, workers=workers, progress=progress
                )
            # After each study, so that stopping a long run loses only the one under way.
            path.write_text(arena_tournaments.study_report(found, quick, again), encoding="utf-8")
            if not as_json:
                show_findings(name, found[name])
    finally:
        if found:
            remark(f"Report in {path}")
        else:
            path.unlink()
    if as_json:
        claims = {name: findings.claims for name, findings in found.items()}
        print_json({"quick": quick, "report": str(path), "studies": claims})


def _claim(out: Path | None, stem: str) -> Path:
    """A new, empty report file. It is made first, so that no long run ends in a refusal."""
    from arena.errors import InputError
    from arena_tournaments.running.runner import default_paths

    for path in [out] if out else default_paths(stem, ".html"):
        try:
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        return path
    raise InputError(f"{out} exists already. Give another name.")
