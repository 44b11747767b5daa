#include <string.h>

#include "keyring.h"

/* Decrypts a backup in place. Anything that does not begin with BACKUP_MAGIC is refused. */
int backup_restore(struct backup *b, const uint8_t *phrase, size_t n) {
    uint8_t recovery_key[KEY_BYTES];

    if (memcmp(b->magic, BACKUP_MAGIC, sizeof b->magic) != 0)
        return -1;

    kdf_stretch(recovery_key, phrase, n, b->salt);
    stream_xor(b->body, sizeof b->body, recovery_key);
    return 0;
}

/* Hides the keyring's key from all who lack the recovery code. */
void backup_wrap(uint8_t out[KEY_BYTES], const uint8_t key[KEY_BYTES], const uint8_t *code, const uint8_t salt[SALT_BYTES]) {
    uint8_t pad[KEY_BYTES];

    kdf_stretch(pad, code, CODE_BYTES, salt);
    for (int i = 0; i < KEY_BYTES; i++)
        out[i] = key[i] ^ pad[i];
}
