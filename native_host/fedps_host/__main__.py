from fedps_host.commands import main

main(prog_name="fedps")
