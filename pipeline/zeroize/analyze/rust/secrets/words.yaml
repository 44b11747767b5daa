# Words and calls of Rust code, beside the lists of the settings.

# The sensitive word has to come last in a name, but for these: key_block is a secret, and key_share is not.
endings: [bytes, byte, buf, buffer, block, data, material, array, arr, vec, slice, str, string, text, raw, inner, value, val, words,
  hex, der, pem, stream, schedule, pair, phrase, copy, input, out]
# A name with one of these is no secret.
public: [verifying, verification, encapsulated, encapsulation, encap, encaps, cert, encrypted, wrapped, sealed, peer, redacted,
  map, cache, lookup, sort, primary, foreign, header, dict, json, column, keyboard]
# A sensitive word that is as often public. It gives needs_review.
doubtful: [scalar, private, priv]
# Secrets that people type. No part of one is public, whereas key material is also cut up into nonces and salts.
passwords: [password, passwd, passphrase, pwd, mnemonic]
# A field with one of these names, a number or at most two letters is what its type's name says.
neutral: [key, state, content, contents, limbs, repr, encoded, seed, secret, scalar]
# A type with a method that has one of these words gives secret bytes, so what it holds is secret too.
generators: [prf, kdf, keystream, rekey, reseed, fill_bytes]
# No secret flows into a place or a type with one of these words, unless it has a sensitive name.
outputs: [nonce, tag, error, err, hint, binder, proof, commitment, checksum, fingerprint, formatter, url, point, payload, ticket]
# Nor into a field or a type with one of these.
stored_outputs: [random, message, msg, context, extension]
# What a function with one of these words gives is public.
declassifiers: [sign, verify, encrypt, seal, wrap, public, verifying, eq, ne, cmp, is, has, fingerprint, fmt]

# Calls outside the standard library whose result is their first argument in another form.
conversions: [clone, into, from, try_into, try_from, as_ref, as_mut, borrow, deref, deref_mut, index, index_mut, as_slice, as_bytes,
  as_str, to_vec, to_bytes, to_owned, to_string, into_bytes, into_inner, from_slice, clone_from_slice, from_bytes, expose_secret,
  encode, decode, collect, into_iter, nfc, nfd, nfkc, nfkd]
# Calls of the standard library whose result holds all their arguments, and not just the first.
joiners: [new, new_v1, add, chain, zip, join, concat, unwrap_or, or]
# Calls whose second argument is the key of a map, if the first is one.
lookups: [get, get_mut, insert, remove, entry, contains, contains_key, index, serialize_entry, serialize_key]
