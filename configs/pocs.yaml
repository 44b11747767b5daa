# The PoC runner.
