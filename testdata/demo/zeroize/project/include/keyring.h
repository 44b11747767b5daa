/* keyring: keeps a service's tokens in a file, sealed under a passphrase.
 * A sample for the audit. Its cipher is a toy, and its faults are deliberate. */
#ifndef KEYRING_H
#define KEYRING_H

#include <stddef.h>
#include <stdint.h>

#define KEY_BYTES 32
#define SALT_BYTES 16
#define TAG_BYTES 16
#define CODE_BYTES 24
#define BACKUP_MAGIC "keyring-backup-1"

struct sponge {
    uint64_t lane[4];
    uint64_t count;
};

void sponge_init(struct sponge *s);
void sponge_absorb(struct sponge *s, const uint8_t *in, size_t n);
void sponge_squeeze(struct sponge *s, uint8_t *out, size_t n);
void secure_clear(void *p, size_t n);

void kdf_stretch(uint8_t out[KEY_BYTES], const uint8_t *passphrase, size_t n, const uint8_t salt[SALT_BYTES]);
void mac_compute(uint8_t tag[TAG_BYTES], const uint8_t key[KEY_BYTES], const uint8_t *message, size_t n);
void stream_xor(uint8_t *data, size_t n, const uint8_t key[KEY_BYTES]);

struct record {
    uint8_t salt[SALT_BYTES];
    uint8_t tag[TAG_BYTES];
    uint8_t token[64];
};

struct backup {
    char magic[16];
    uint8_t salt[SALT_BYTES];
    uint8_t body[64];
};

void record_seal(struct record *r, const uint8_t *passphrase, size_t n);
int record_open(struct record *r, const uint8_t *passphrase, size_t n);
int backup_restore(struct backup *b, const uint8_t *phrase, size_t n);
void backup_wrap(uint8_t out[KEY_BYTES], const uint8_t key[KEY_BYTES], const uint8_t *code, const uint8_t salt[SALT_BYTES]);

#endif
