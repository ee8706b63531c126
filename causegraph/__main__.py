from causegraph.cli import main

main(prog_name="causegraph")
