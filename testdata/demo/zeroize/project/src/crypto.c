#include "keyring.h"

void kdf_stretch(uint8_t out[KEY_BYTES], const uint8_t *passphrase, size_t n, const uint8_t salt[SALT_BYTES]) {
    struct sponge state;

    sponge_init(&state);
    for (int round = 0; round < 16; round++) {
        sponge_absorb(&state, salt, SALT_BYTES);
        sponge_absorb(&state, passphrase, n);
    }
    sponge_squeeze(&state, out, KEY_BYTES);
    secure_clear(&state, sizeof state);
}

void mac_compute(uint8_t tag[TAG_BYTES], const uint8_t key[KEY_BYTES], const uint8_t *message, size_t n) {
    struct sponge state;
    uint8_t block[KEY_BYTES];

    for (int i = 0; i < KEY_BYTES; i++)
        block[i] = key[i] ^ 0x5c;
    sponge_init(&state);
    sponge_absorb(&state, block, sizeof block);
    sponge_absorb(&state, message, n);
    sponge_squeeze(&state, tag, TAG_BYTES);
    secure_clear(&state, sizeof state);
}

void stream_xor(uint8_t *data, size_t n, const uint8_t key[KEY_BYTES]) {
    struct sponge state;

    sponge_init(&state);
    sponge_absorb(&state, key, KEY_BYTES);
    for (size_t i = 0; i < n; i++) {
        uint8_t next;
        sponge_squeeze(&state, &next, 1);
        data[i] ^= next;
    }
    secure_clear(&state, sizeof state);
}
