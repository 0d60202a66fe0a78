from grewpy_srl.cli import main

main()
