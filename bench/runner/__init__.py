"""What bench/run, bench/run-gpu and bench/publish are made of."""
