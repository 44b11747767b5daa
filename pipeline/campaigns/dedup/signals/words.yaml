# Words that look like signals and are none. Lists are words parted by spaces.

# The usual names of values that only hold other values.
containers: params vars args ctx info data cache sender

# These stand before "function" and are not its name.
adjectives: affected vulnerable helper whole entire main calling

# Files that every folder of a project has.
stock_files: lib mod main index init util utils
