from incidex.cli import main

main()
