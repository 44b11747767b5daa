/* Nothing here holds a secret when it dies. */
#include <stdio.h>

#include "hash.h"

void checksum(uint8_t *out, const uint8_t *message) {
    struct hash h;
    hash_start(&h);
    hash_add(&h, message, 32);
    hash_end(&h, out);
}

void wiped_tag(uint8_t *out, const uint8_t *mac_key) {
    struct hash h;
    hash_start(&h);
    hash_add(&h, mac_key, 32);
    hash_end(&h, out);
    explicit_bzero(&h, sizeof h);
}

void published(uint8_t *signature, const uint8_t *private_key, const uint8_t *message) {
    uint8_t r[32];
    for (int i = 0; i < 32; i++)
        r[i] = private_key[i] * message[i];
    memcpy(signature, r, sizeof r);
}

int load_public_key_file(FILE *file) {
    uint8_t buf[64];
    return consume(buf, fread(buf, 1, sizeof buf, file));
}

int a_random_salt(int (*rng)(void *, uint8_t *, size_t)) {
    uint8_t salt[16];
    rng(NULL, salt, sizeof salt);
    return consume(salt, sizeof salt);
}

struct pair {
    uint64_t low, high;
};

static uint64_t fold(struct pair in_registers) { return in_registers.low + in_registers.high; }

uint64_t folded(const struct pair *key) { return fold(*key); }

int leaves_with_constants_only(int n) {
    uint8_t counter[32] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28};
    if (n < 0)
        return -1;
    derive(counter, sizeof counter);
    explicit_bzero(counter, sizeof counter);
    return 0;
}

int load_text(char **text, size_t *size);

int never_got_its_block(void) {
    char *text;
    size_t size;
    if (load_text(&text, &size) != 0)
        return -1;
    explicit_bzero(text, size);
    free(text);
    return 0;
}

struct any_key;
struct account {
    char *pw_dir, *pw_shell;
};
char *describe(const struct any_key *key);

void names_of_other_things(const struct any_key *key, struct account *pw) {
    char *text = describe(key), home[64];
    strcpy(home, pw->pw_dir);
    puts(home);
    free(text);
}

struct stream {
    const uint8_t *next;
};

static void take(struct stream *s, uint8_t *to, size_t n) {
    memcpy(to, s->next, n);
    s->next += n;
}

int parsed_beside_a_secret(struct stream *s, uint8_t *secret) {
    uint8_t owner[32];
    take(s, owner, sizeof owner);
    take(s, secret, 32);
    return consume(owner, sizeof owner);
}
