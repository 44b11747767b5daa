# The functions of the C and C++ libraries that need no summary. Wiping, freeing and locking functions are settings.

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
