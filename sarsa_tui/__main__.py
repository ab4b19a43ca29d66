from sarsa_tui.cli import main

main()
