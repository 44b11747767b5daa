# Words that look like signals and are none. Lists are words parted by spaces.

# The usual names of values that only hold other values.
containers: params vars args ctx info data cache sender

# These stand before "function" and are not its name.
adjectives: affected vulnerable helper whole entire main calling

# Files that every folder of a project has.
stock_files: lib mod main index init util utils

# Written as code in many findings, and never what one is about: units, the chain's own objects, test tools and made-up actors.
not_names: >
  wei gwei ether seconds minutes hours days weeks years block number tx max min length
  forge foundry hardhat npx npm yarn cargo test tests poc setUp prank startPrank stopPrank warp roll deal assertEq expectRevert
  md mt vv vvv vvvv vvvvv alice bob charlie eve attacker victim user users user1 user2 userA userB tokenA tokenB
