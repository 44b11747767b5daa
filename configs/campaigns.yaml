# The scoring of auditors.
