// Package memory works out what a function does to each piece of memory that it can name: where it is filled,
// read, zeroed and freed, what its callees do to it, and on which paths it is left filled.
//
// It reads unoptimised IR, in four steps. Take this function:
//
//		int sign(const uint8_t *seed) {
//			uint8_t key[32];
//			derive(key, seed);
//			if (!ready())
//				return -1;
//			forget(key, 32);
//			return 0;
//		}
//
//	 1. A [Resolver] follows each pointer back to a [Region]. Here there are two that matter: the stack slot key, and
//	    whatever the parameter seed points to.
//	 2. [Scan] lists each region's accesses. Loads, stores and the functions of library.yaml are understood at once, and
//	    a loop of stores becomes one access at the loop's exit. The calls of derive and forget stay open for now.
//	 3. [Summarise] keeps, of every function, only what it does through its pointer parameters. [NewIndex] joins the
//	    summaries of all units, and [Index.Apply] replaces each open call with its effects: derive writes key, and
//	    forget, whose body in another unit zeroes n bytes, wipes bytes 0 to 32 of it.
//	 4. [Body.Leaks] searches the paths from the write for exits that no wipe comes before, and finds `return -1`.
//	    On the way it keeps facts such as "flag is 0", so that it takes no two branches that exclude each other.
//
// Which regions hold secrets, and what a leak is called, is for the rules of a language to say.
package memory
