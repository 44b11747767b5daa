# The zeroization audit.
