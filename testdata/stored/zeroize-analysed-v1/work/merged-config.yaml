pot: "100000"
severity_points:
  critical: 20
  high: 10
  medium: 3
  low: 1
  informational: 0.25
uniqueness_decay: 0.9
pair_weights:
  function: 40
  variable: 30
  bug_type: 20
  file: 10
merge_score: 90
review_score: 70
suggest_likeness: 0.09
merge_similar: false
bug_types:
  DoS:
    - denial of service
    - revert
    - brick
    - out of gas
    - unbounded
    - grief
    - stuck
    - locked
    - frozen
    - freeze
    - blocked
    - unable to
    - unusable
  access-control:
    - access control
    - unauthorized
    - unauthorised
    - authorization
    - authorisation
    - permission
    - anyone can call
    - missing modifier
    - privilege
  div-by-zero:
    - division by zero
    - divide by zero
    - divided by zero
    - zero division
    - zero denominator
    - zero divisor
  logic-error:
    - incorrect
    - wrong
    - miscalculation
    - instead of
    - off by one
    - inaccurate
    - erroneous
    - mismatch
    - improper
    - flaw
    - mistake
    - rounding
    - precision
    - not checked
    - no check
    - missing check
    - not validated
  overflow:
    - overflow
    - underflow
    - unsafe cast
    - downcast
    - wraparound
    - wrap around
  reentrancy:
    - re-entrancy
    - reentrant
  state-corruption:
    - not updated
    - never updated
    - without updating
    - outdated
    - stale
    - not reset
    - not cleared
    - not deleted
    - not removed
    - overwritten
    - overwrite
    - out of sync
    - corrupt
    - accounting
compile_db: /src/vault/project/compile_commands.json
cargo_manifest: ""
languages:
  - c
  - cpp
  - rust
max_tus: 0
opt_levels:
  - O0
  - O1
  - O2
enable_asm: true
enable_semantic_ir: true
enable_cfg: true
enable_runtime_tests: false
poc_categories:
  - MISSING_SOURCE_ZEROIZE
  - PARTIAL_WIPE
  - NOT_ON_ALL_PATHS
  - SECRET_COPY
  - INSECURE_HEAP_ALLOC
  - OPTIMIZED_AWAY_ZEROIZE
  - STACK_RETENTION
  - REGISTER_SPILL
  - MISSING_ON_ERROR_PATH
  - NOT_DOMINATING_EXITS
  - LOOP_UNROLLED_INCOMPLETE
poc_output_dir: ""
plugin_dir: ""
mcp_mode: "off"
mcp_command: ""
mcp_timeout_ms: 10000
mcp_required_for_advanced: true
sensitive_name_regex: []
explicit_sensitive_markers:
  - annotate("sensitive")
  - \bSENSITIVE\b
  - '#\[secret\]'
  - Secret<
  - secrecy::Secret
approved_wipe_funcs:
  - explicit_bzero
  - explicit_memset
  - memset_explicit
  - memset_s
  - SecureZeroMemory
  - RtlSecureZeroMemory
  - OPENSSL_cleanse
  - sodium_memzero
  - mbedtls_platform_zeroize
  - zeroize
secure_heap_alloc_funcs:
  - OPENSSL_secure_malloc
  - OPENSSL_secure_zalloc
  - CRYPTO_secure_malloc
  - CRYPTO_secure_zalloc
  - sodium_malloc
  - sodium_allocarray
  - gcry_malloc_secure
poc_generation:
  enabled: true
  categories:
    - MISSING_SOURCE_ZEROIZE
    - PARTIAL_WIPE
    - NOT_ON_ALL_PATHS
    - SECRET_COPY
    - INSECURE_HEAP_ALLOC
    - OPTIMIZED_AWAY_ZEROIZE
    - STACK_RETENTION
    - REGISTER_SPILL
    - MISSING_ON_ERROR_PATH
    - NOT_DOMINATING_EXITS
    - LOOP_UNROLLED_INCOMPLETE
gate_signals_confirmed: 2
gate_signals_likely: 1
gate_ir_categories:
  - OPTIMIZED_AWAY_ZEROIZE
gate_asm_categories:
  - STACK_RETENTION
  - REGISTER_SPILL
gate_mcp_categories:
  - SECRET_COPY
  - MISSING_ON_ERROR_PATH
  - NOT_DOMINATING_EXITS
gate_signals_without_mcp: 2
override_phrases:
  - compiler (won.?t|will not|does not|doesn.?t|cannot|can.?t|never) (remove|optimi[sz]e|drop|elide)
  - hot[ -]path
  - (not|isn.?t) (a |really |really a )?(real )?(secret|sensitive)
  - fix (it |this )?later
  - memset is (enough|sufficient|fine)
category_severity:
  INSECURE_HEAP_ALLOC: high
  LOOP_UNROLLED_INCOMPLETE: medium
  MISSING_ON_ERROR_PATH: high
  MISSING_SOURCE_ZEROIZE: medium
  NOT_DOMINATING_EXITS: high
  NOT_ON_ALL_PATHS: medium
  OPTIMIZED_AWAY_ZEROIZE: high
  PARTIAL_WIPE: medium
  REGISTER_SPILL: high
  SECRET_COPY: high
  STACK_RETENTION: high
zeroize_report_title: Zeroize Audit Report
clang: ""
analysis_jobs: 0
unit_timeout_seconds: 600
sensitive_words:
  - key
  - k
  - secret
  - seed
  - priv
  - private
  - privkey
  - seckey
  - secretkey
  - privatekey
  - subkey
  - masterkey
  - roundkey
  - sessionkey
  - rkey
  - skey
  - sk
  - prk
  - dk
  - psk
  - ikm
  - okm
  - kek
  - ipad
  - opad
  - scalar
  - password
  - passwd
  - passphrase
  - pwd
  - mnemonic
  - entropy
  - keystream
  - premaster
  - pms
  - credential
  - api_token
  - auth_token
  - access_token
  - refresh_token
  - session_token
public_words:
  - pub
  - public
  - pubkey
  - pk
attribute_words:
  - len
  - length
  - size
  - id
  - identifier
  - idx
  - index
  - count
  - name
  - type
  - path
  - file
  - filename
  - label
  - info
  - usage
  - prompt
  - oid
copy_words:
  - copy
  - backup
  - dup
  - clone
  - saved
  - tmp
  - temp
min_secret_bytes: 16
wide_search: false
wipe_words:
  - wipe
  - memwipe
  - zeroize
  - zeroise
  - memzero
  - bzero
  - cleanse
  - scrub
  - burn
  - memclear
  - freezero
  - secure_zero
  - secure_clear
  - secure_erase
  - force_zero
  - zero_memory
  - sodium_munlock
random_funcs:
  - getrandom
  - getentropy
  - arc4random_buf
  - RAND_bytes
  - RAND_priv_bytes
  - randombytes
  - randombytes_buf
  - mbedtls_ctr_drbg_random
  - psa_generate_random
  - gcry_randomize
  - BCryptGenRandom
heap_alloc_funcs:
  - malloc
  - calloc
  - realloc
  - aligned_alloc
  - posix_memalign
  - strdup
  - strndup
  - CRYPTO_malloc
  - CRYPTO_zalloc
  - g_malloc
  - _Znwm
  - _Znam
heap_free_funcs:
  - free
  - CRYPTO_free
  - g_free
  - _ZdlPv
  - _ZdaPv
  - _ZdlPvm
  - _ZdaPvm
memory_lock_funcs:
  - mlock
  - mlock2
  - mlockall
  - sodium_mlock
  - VirtualLock
poc_timeout_seconds: 20
poc_build_timeout_seconds: 600
poc_memory_mib: 2048
poc_tries: 128
poc_libraries:
  - crypto
  - sodium
  - mbedcrypto
  - gcrypt
  - nettle
  - gmp
  - z
poc_no_stub_words:
  - zero
  - clear
  - clean
  - eras
  - free
  - destroy
  - release
  - purge
  - forget
  - shred
