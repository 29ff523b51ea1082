from fauxto.cli.main import main

main()
