from votewise.cli.main import main

main(prog_name="votewise")
