from bidaudit.cli import main

main(prog_name="bidaudit")
