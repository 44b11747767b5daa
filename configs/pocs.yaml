# The PoC runner.

# How long one run of a PoC may take. While arguments are searched for, each try gets a tenth of it.
poc_timeout_seconds: 20
# How long the building of one PoC may take.
poc_build_timeout_seconds: 600
# The address space that each process of a PoC may use. A build by make or cargo gets four times as much.
poc_memory_mib: 2048
# The most sets of arguments to try on a function.
poc_tries: 128
# Shared libraries to link, where they are installed, when no unit of the project defines a symbol.
poc_libraries: [crypto, sodium, mbedcrypto, gcrypt, nettle, gmp, z]
# A function that nothing defines gets no stub if its name holds one of these, of wipe_words or of approved_wipe_funcs.
poc_no_stub_words: [zero, clear, clean, eras, free, destroy, release, purge, forget, shred]
