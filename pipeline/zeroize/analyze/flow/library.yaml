# What library functions do with secrets. The copying, reading and freeing functions are in ../memory/library.yaml.

# These copy their later arguments into their first.
formatters: [sprintf, snprintf, vsprintf, vsnprintf, strlcat, wcscpy, wcsncpy, wmemcpy]
# These return a pointer into their first argument.
finders: [realloc, reallocarray, CRYPTO_realloc, memchr, memrchr, memmem, strchr, strrchr, strstr, strpbrk, strtok, strtok_r, fgets]
# These move nothing from one argument to another.
inert: [read, pread, recv, recvfrom, fread, fopen, open, stat, lstat, fstat, getenv, strcasecmp, strncasecmp, strspn, strcspn,
  sendto, syslog, vfprintf, perror, qsort, setvbuf, __assert_fail]
# A key that is given to one of these is the key of a table, or its name.
lookups: [strcmp, strcasecmp, strncmp, strncasecmp, strchr, strrchr, strstr, getenv, printf, fprintf, puts, fputs, syslog]

# These read from a file into the argument at this position, from 1.
readers: {read: 2, pread: 2, fread: 1, fgets: 1}

# These give or take a secret. The number is the position of that argument from 1, or 0 for the result.
secrets:
  getpass: 0
  readpassphrase: 2
  EVP_read_pw_string: 1
  EVP_BytesToKey: 7
  PKCS5_PBKDF2_HMAC: 8
  PKCS5_PBKDF2_HMAC_SHA1: 7
  EVP_KDF_derive: 2
  EVP_PKEY_derive: 2
  EVP_PKEY_get_raw_private_key: 2
  EVP_PKEY_new_raw_private_key: 3
  DH_compute_key: 1
  ECDH_compute_key: 1
  RSA_private_decrypt: 3
  EVP_CipherInit: 3
  EVP_EncryptInit: 3
  EVP_DecryptInit: 3
  EVP_CipherInit_ex: 4
  EVP_EncryptInit_ex: 4
  EVP_DecryptInit_ex: 4
  AES_set_encrypt_key: 1
  AES_set_decrypt_key: 1
  HMAC: 2
  HMAC_Init_ex: 2
  EVP_MAC_init: 2
  crypto_pwhash: 1
  crypto_scalarmult: 1
  crypto_box_beforenm: 1
  crypto_kdf_derive_from_key: 1
  gcry_cipher_setkey: 2

# These methods of the C++ containers put their arguments into the container.
fillers: [operator=, operator+=, assign, append, insert, push_back, emplace_back, replace, reset, swap]
# The classes of iterators that wrap a pointer, in libstdc++ and libc++.
iterators: [__normal_iterator, __wrap_iter]
