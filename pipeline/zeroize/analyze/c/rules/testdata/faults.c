/* One function for each category. The files beside this one are what clang makes of it. */
void *malloc(unsigned long), free(void *), explicit_bzero(void *, unsigned long);
void derive(void *);
int ready(void);

void clean(void) { char key[32], public_key[32]; derive(key); derive(public_key); explicit_bzero(key, 32); }

void missing(void) { char key[32]; derive(key); } // want MISSING_SOURCE_ZEROIZE key confirmed

void copied(const char *seed) { char b[32]; __builtin_memcpy(b, seed, 32); derive(b); } // want SECRET_COPY b confirmed

void partial(void) { char key[32]; derive(key); explicit_bzero(key, 16); } // want PARTIAL_WIPE key likely

void removed(void) { char b[32]; derive(b); __builtin_memset(b, 0, 32); } // want OPTIMIZED_AWAY_ZEROIZE b confirmed

int error_path(void) {
    char key[32];
    derive(key);
    if (!ready())
        return -1; // want MISSING_ON_ERROR_PATH key confirmed
    explicit_bzero(key, 32);
    return 0;
}

void one_branch(int n) { char key[32]; derive(key); if (n) explicit_bzero(key, 32); } // want NOT_DOMINATING_EXITS key confirmed

void unlocked(void) { char *key = malloc(32); derive(key); explicit_bzero(key, 32); free(key); } // want INSECURE_HEAP_ALLOC key likely

void short_loop(void) {
    volatile long key[4];
    derive((void *)key);
    for (int i = 0; i < 2; i++)
        key[i] = 0; // want LOOP_UNROLLED_INCOMPLETE key confirmed
}

struct block { char bytes[32]; } next_block(void);

void temporary(void) {
    struct block key;
    derive(&key);
    key = next_block(); // want STACK_RETENTION key confirmed
    derive(&key);
    explicit_bzero(&key, 32);
}

typedef long lane __attribute__((vector_size(16)));

void spilled(lane *out) {
    lane key[2]; // want REGISTER_SPILL key confirmed
    derive(key);
    lane first = key[0];
    ready();
    *out ^= first;
    explicit_bzero(key, 32);
}
