# The analysers of C, C++ and Rust.

# The clang to run, by name or path. Empty takes clang from PATH, or else the newest of clang-14 to clang-19.
clang: ""
# How many units to analyse at once. 0 takes one for each core.
analysis_jobs: 0
# How long one pass over a unit may take before the unit is reported as failed.
unit_timeout_seconds: 600

# A name is sensitive if one of its words is here. Names split at _, case changes and digits; a plural counts too.
# In all the lists of words, an entry with _ stands for two words in a row.
sensitive_words: [key, k, secret, seed, priv, private, privkey, prikey, seckey, secretkey, privatekey, subkey, master, masterkey, roundkey,
  sessionkey, userkey, rawkey, enckey, mackey, hmackey, authkey, aeskey, keybuf, keydata, keyblock, keymat, rkey, skey, rk, sk, prk, dk,
  psk, ikm, okm, kek, ipad, opad, scalar, password, passwd, passphrase, pwd, pw, mnemonic, entropy, keystream, premaster, pms,
  credential, api_token, auth_token, access_token, refresh_token, session_token]
# These count only at the end of the name of a string: char *pin is a secret, and the pins of a chip are not.
sensitive_text_words: [pin, pass, passcode, phrase]
# These sensitive words say too little of a type, or of a struct that is opaque or has several pointers: it may be a public key or an account.
vague_words: [key, k, scalar, pw, pwd, passwd, master, credential]
# Such a struct still counts in a function with one of these words.
keyed_words: [sign, encrypt, decrypt, crypt, derive, decaps, unwrap, shared, secret, private, priv, ecdh, dh, mac, hmac]
# A name is not sensitive if one of its words is here.
public_words: [pub, public, pubkey, pk]
# Nor if one of these comes after the sensitive word: key_file is no secret, and file_key is one.
attribute_words: [len, length, size, id, identifier, identity, idx, index, count, name, type, path, file, filename, label, info, usage, prompt, oid,
  attr, attribute, alg, algorithm, method, format, handle, fd, option, provider, comment, fingerprint]
# A secret does not flow into a place with one of these words, and an object that is copied there is taken for public.
output_words: [sig, signature, ciphertext, cipher_text, cert, certificate, crt]
# Nor does it flow into or out of a parameter or a member with one of these.
input_words: [salt, iv, ad, aad, associated_data, additional_data]
# A secret that is copied into an object with one of these words is a SECRET_COPY, though its name is sensitive itself.
copy_words: [copy, backup, dup, clone, saved, tmp, temp]
# The smallest array or struct that is sensitive by its name.
min_secret_bytes: 16
# Also report, as needs_review, objects that get a secret from only some of their function's callers or whose function has a
# sensitive name, and spills of objects that are sensitive only because the code wipes them.
wide_search: false

# A function, or a pointer to one, with one of these words fills the buffer that comes before its length with random bytes.
random_words: [rng, prng, csprng, drbg, random, randombytes, rand, entropy]
# But not if it has one of these too.
setup_words: [init, seed, reseed, add, set, setup, start, update, import, free]
# A function with one of these words and a sensitive one, such as get_password, fills that buffer with a secret.
fetch_words: [get, read, load, fetch, ask, generate, gen, derive, export]
# In a function with one of these words, an argument is not taken for secret merely by the name of its parameter.
verify_words: [verify, verification, check, vartime, var]
# A function with one of these words only changes the form of its data, so what it writes counts as a copy.
encode_words: [tobytes, to_bytes, frombytes, from_bytes, serialize, serialise, save, encode, pack]
# No secret is followed into or out of a function with one of these words, unless that is all its name.
test_words: [test, bench, benchmark]
# A function with one of these words checks known answers, and is not audited.
self_test_words: [selftest, self_test]

# A function whose body is not in the project, or is assembly, is taken to wipe its argument if one of its words is here.
wipe_words: [wipe, memwipe, zeroize, zeroise, memzero, bzero, cleanse, scrub, burn, memclear, freezero, secure_zero, secure_clear,
  secure_erase, force_zero, zero_memory, sodium_munlock]
# Further functions that fill a buffer with random bytes.
random_funcs: [getrandom, getentropy, arc4random_buf, RAND_bytes, RAND_priv_bytes, randombytes, randombytes_buf,
  mbedtls_ctr_drbg_random, psa_generate_random, gcry_randomize, BCryptGenRandom]
# Allocators whose blocks are not locked in memory.
heap_alloc_funcs: [malloc, calloc, realloc, aligned_alloc, posix_memalign, strdup, strndup, CRYPTO_malloc, CRYPTO_zalloc, g_malloc, _Znwm, _Znam]
# Functions that free their first argument without wiping it.
heap_free_funcs: [free, CRYPTO_free, g_free, _ZdlPv, _ZdaPv, _ZdlPvm, _ZdaPvm]
# Functions that lock a block in memory.
memory_lock_funcs: [mlock, mlock2, mlockall, sodium_mlock, VirtualLock]
