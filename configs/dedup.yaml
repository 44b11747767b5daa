# The search for duplicates.
