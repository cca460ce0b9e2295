from arena_tui.cli import main

main(prog_name="arena")
