# What is known of the standard library and of common crates, by the last segment of a name.

integers: {u8: 1, i8: 1, u16: 2, i16: 2, u32: 4, i32: 4, char: 4, u64: 8, i64: 8, u128: 16, i128: 16}
# SIMD values count as data only in a field.
vectors: {__m128i: 16, __m256i: 32, __m512i: 64, uint8x16_t: 16, uint32x4_t: 16, uint64x2_t: 16}

# Types that own text or bytes on the heap.
strings: [String, OsString, CString, Bytes, BytesMut, str]
# Types that keep any number of their first argument on the heap.
lists: [Vec, VecDeque, SmallVec]
# Types that keep one there.
boxes: [Box, Rc, Arc]
# Types that keep one in place.
wrappers: [Option, Result, Cell, RefCell, UnsafeCell, OnceCell, OnceLock, Mutex, RwLock, Pin, MaybeUninit, Wrapping]
# Arrays whose length is their second argument.
arrays: [GenericArray, Array, ArrayVec]
# Types that wipe what they hold, by the crates that have them.
wiping: {zeroize: [Zeroizing], secrecy: [Secret, SecretBox], clear_on_drop: [ClearOnDrop]}

# Calls that overwrite what their first argument points to, if their second is a constant.
plain_wipes: [fill, write_bytes, write, write_unaligned, memset, copy_from_slice, clone_from_slice]
volatile_wipes: [write_volatile, volatile_set_memory, volatile_store]
# A function of a dependency is read for a wipe if it has one of these words, or if a drop calls it.
clearing_words: [clear, erase, zero, clean, destroy, purge, shred]
# Calls that keep the optimiser from removing a store.
barrier_words: [black_box, hide, barrier, observe]

# Calls whose result points at one element of what they are given.
elements: [next, next_back, add, offset, wrapping_add]
# Calls that take a mutable borrow and put no data there.
no_fill: [clear, truncate, shrink_to_fit, shrink_to, reserve, reserve_exact, set_len, pop, next, next_back, mlock, munlock, madvise,
  dealloc, free, drop, drop_in_place, is_null, take, forget, black_box]
# Calls that read none of the data.
no_read: [len, is_empty, capacity, is_some, is_none, is_null, clear, truncate, size_of_val, mlock, munlock, dealloc, free]
# Calls that make an empty or zeroed value.
blanks: [default, zeroed, uninit, with_capacity]
# Calls that keep a value which they are passed.
constructors: [new, from, into, try_from, try_into, push, insert, pin, send, replace, set]
