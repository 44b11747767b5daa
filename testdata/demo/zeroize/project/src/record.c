#include <string.h>

#include "keyring.h"

void record_seal(struct record *r, const uint8_t *passphrase, size_t n) {
    uint8_t file_key[KEY_BYTES];

    kdf_stretch(file_key, passphrase, n, r->salt);
    stream_xor(r->token, sizeof r->token, file_key);
    mac_compute(r->tag, file_key, r->token, sizeof r->token);

    /* The compiler won't remove this. */
    memset(file_key, 0, sizeof file_key);
}

int record_open(struct record *r, const uint8_t *passphrase, size_t n) {
    uint8_t file_key[KEY_BYTES];
    uint8_t expected[TAG_BYTES];
    uint8_t difference = 0;

    kdf_stretch(file_key, passphrase, n, r->salt);
    mac_compute(expected, file_key, r->token, sizeof r->token);
    for (int i = 0; i < TAG_BYTES; i++) difference |= expected[i] ^ r->tag[i];
    secure_clear(expected, sizeof expected);
    if (difference != 0)
        return -1;

    stream_xor(r->token, sizeof r->token, file_key);
    secure_clear(file_key, sizeof file_key);
    return 0;
}
