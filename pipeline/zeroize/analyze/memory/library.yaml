# The functions of the C and C++ libraries that need no summary. The plain wiping, freeing and locking functions are settings.

# These copy their second argument to their first. A third argument is the length.
copiers: [memcpy, memmove, mempcpy, strncpy, strlcpy, strcpy, stpcpy, strcat, strncat]
# These return a copy of their first argument in a new block.
duplicators: [strdup, strndup]
# These only read through their pointers.
readers: [memcmp, bcmp, memchr, strcmp, strncmp, strlen, strnlen, strchr, strrchr, strstr,
  write, send, fwrite, puts, fputs, printf, fprintf, munlock, madvise, CRYPTO_memcmp, timingsafe_bcmp]

# Functions in std that return their argument. Newer compilers do not call them at all.
identities: [move, forward, addressof, __addressof]
# Classes in std whose elements stand for the object itself.
containers: [vector, basic_string, array, unique_ptr]
# Methods and functions in std that return a pointer or an iterator into their first argument: to its start, or further in.
first_element: [data, begin, cbegin, c_str, front, get]
other_element: [end, cend, back, at, "operator[]"]
# Methods of the containers that leave the elements alone.
inert_methods: [size, length, empty, clear, capacity, reserve, resize, shrink_to_fit]

# These store nothing unless their result is positive.
inputs: [read, pread, pread64, recv, recvfrom, getrandom, SSL_read, BIO_read]
# These never return, but are not meant to be reached either, so they are no exits.
assertions: [__assert_fail, __assert_perror_fail, __assert_rtn, __assert_func, __assert, __assert2,
  _assert, _wassert, __clang_call_terminate]

# These wipe their first argument and free it. A second argument is the length.
clearing_frees: [CRYPTO_clear_free, CRYPTO_secure_clear_free, BN_clear_free, EC_POINT_clear_free, ASN1_STRING_clear_free, freezero]
# These free an opaque object without wiping it. Each is followed by the function that does both.
opaque_frees: {BN_free: BN_clear_free, EC_POINT_free: EC_POINT_clear_free, ASN1_STRING_free: ASN1_STRING_clear_free}
# A callback frees its block unwiped if its name holds one of the first words, and none of the second.
free_words: [free, dealloc]
clearing_words: [clear, secure, zero, wipe]
