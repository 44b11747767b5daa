/* The heap, randomness and time of a PoC. They are the same in every build, so that every build computes the same secret. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "poc_runtime.h"

/* These take the place of the C library's, unless the audited code brings its own. */
#define REPLACES __attribute__((weak))

static poc_word random_state;

static poc_word mix(poc_word x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/* Byte by byte, so that no whole word of it is left in this frame. */
static void fill(void *to, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((volatile unsigned char *)to)[i] = (unsigned char)mix(random_state += 0x9e3779b97f4a7c15);
}

/* The heap never uses memory twice, so a freed block keeps what it held. */
#define HEAP ((char *)0x200000000000)
enum { MAX_BLOCKS = 1 << 18, MAX_KEPT = 1 << 20, GAP = 64 };

static struct block {
    char *at;
    size_t size;
    /* What a freed block held at that moment. A wipe after the free comes too late. */
    char *kept;
    int freed;
} blocks[MAX_BLOCKS];
static long block_count, failing_allocation;
static char *heap_top = HEAP, *heap_end = HEAP;
static char heap_lock;
static int calling;

static char *carve(size_t size, size_t align) {
    char *at = (char *)(((poc_word)heap_top + align - 1) & -align);
    if (size > 1ul << 40)
        return NULL;
    if (at + size + GAP > heap_end) {
        size_t more = (size_t)(at + size + GAP - heap_end + 0xfffff) & ~0xffffful;
        if (mmap(heap_end, more, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
            return NULL;
        heap_end += more;
    }
    heap_top = at + size + GAP;
    return at;
}

static void lock_heap(void) {
    while (__atomic_test_and_set(&heap_lock, __ATOMIC_ACQUIRE)) {}
}

static void unlock_heap(void) { __atomic_clear(&heap_lock, __ATOMIC_RELEASE); }

static void *allocate(size_t size, size_t align) {
    lock_heap();
    int fails = block_count == MAX_BLOCKS || (calling && --failing_allocation == 0);
    char *at = fails ? NULL : carve(size, align < 64 ? 64 : align);
    if (at)
        blocks[block_count++] = (struct block){at, size, NULL, 0};
    else
        errno = ENOMEM;
    unlock_heap();
    return at;
}

static struct block *block_of(const void *pointer) {
    const char *p = pointer;
    long low = 0, high = block_count;
    while (low + 1 < high) {
        long middle = (low + high) / 2;
        if (blocks[middle].at <= p)
            low = middle;
        else
            high = middle;
    }
    return high > 0 && p >= blocks[low].at && p < blocks[low].at + blocks[low].size ? &blocks[low] : NULL;
}

REPLACES void free(void *pointer) {
    lock_heap();
    struct block *b = block_of(pointer);
    if (b && !b->freed) {
        b->freed = 1;
        if (calling && b->size <= MAX_KEPT && (b->kept = carve(b->size, 16)))
            memcpy(b->kept, b->at, b->size);
    }
    unlock_heap();
}

static void restore_freed_blocks(void) {
    for (long i = 0; i < block_count; i++)
        if (blocks[i].kept)
            memcpy(blocks[i].at, blocks[i].kept, blocks[i].size);
}

REPLACES void *malloc(size_t size) { return allocate(size, 16); }
REPLACES void *memalign(size_t align, size_t size) { return allocate(size, align); }
REPLACES void *aligned_alloc(size_t align, size_t size) { return allocate(size, align); }
REPLACES void *valloc(size_t size) { return allocate(size, 4096); }
REPLACES int posix_memalign(void **out, size_t align, size_t size) { return (*out = allocate(size, align)) ? 0 : ENOMEM; }

REPLACES void *calloc(size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : allocate(total, 16);
}

REPLACES size_t malloc_usable_size(void *pointer) {
    struct block *b = block_of(pointer);
    return b ? b->size : 0;
}

REPLACES void *realloc(void *old, size_t size) {
    struct block *b = block_of(old);
    void *at = allocate(size, 16);
    if (at && b) {
        memcpy(at, b->at, b->size < size ? b->size : size);
        free(old);
    }
    return at;
}

REPLACES long syscall(long number, ...) {
    long arg[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        arg[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom)
        return fill((void *)arg[0], (size_t)arg[1]), arg[1];
    register long r10 __asm__("r10") = arg[3], r8 __asm__("r8") = arg[4], r9 __asm__("r9") = arg[5];
    __asm__ volatile("syscall" : "+a"(number) : "D"(arg[0]), "S"(arg[1]), "d"(arg[2]), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
    if (number >= 0 || number < -4095)
        return number;
    errno = (int)-number;
    return -1;
}

REPLACES ssize_t getrandom(void *to, size_t size, unsigned flags) { return (void)flags, fill(to, size), (ssize_t)size; }
REPLACES int getentropy(void *to, size_t size) { return fill(to, size), 0; }
REPLACES void arc4random_buf(void *to, size_t size) { fill(to, size); }

REPLACES unsigned arc4random(void) {
    unsigned value;
    return fill(&value, sizeof value), value;
}

/* Seeded by the PoC whatever the code asks for, so that their values change with the PoC's seed. */
REPLACES int rand(void) { return (int)(arc4random() >> 1); }
REPLACES long random(void) { return rand(); }

enum { LONG_FILE = 1 << 16, SHORT_FILE = 64 };

static int random_file(size_t size) {
    static char content[LONG_FILE];
    int fd = memfd_create("random", 0);
    fill(content, size);
    return pwrite(fd, content, size, 0) < 0 ? -1 : fd;
}

int poc_descriptor(void) { return random_file(LONG_FILE); }
void *poc_file(void) { return fdopen(poc_descriptor(), "r+"); }

static int is_invented(const char *text);

/* The size of the random file that stands in for a path, or 0. A path that the PoC made up leads to one as long as a key. */
static size_t stand_in_size(const char *path) {
    if (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"))
        return LONG_FILE;
    return is_invented(path) ? SHORT_FILE : 0;
}

REPLACES int open(const char *path, int flags, ...) {
    va_list list;
    va_start(list, flags);
    long mode = va_arg(list, int);
    va_end(list);
    size_t size = stand_in_size(path);
    return size ? random_file(size) : (int)syscall(SYS_openat, (long)AT_FDCWD, path, (long)flags, mode);
}

REPLACES FILE *fopen(const char *path, const char *mode) {
    size_t size = stand_in_size(path);
    return size ? fdopen(random_file(size), "r+") : ((FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, "fopen"))(path, mode);
}

int open64(const char *, int, ...) __attribute__((weak, alias("open")));
FILE *fopen64(const char *, const char *) __attribute__((weak, alias("fopen")));

/* Each look at the clock moves it on by 10 ms. */
REPLACES int clock_gettime(clockid_t clock, struct timespec *now) {
    static long ticks;
    (void)clock, ticks++;
    *now = (struct timespec){1700000000 + ticks / 100, ticks % 100 * 10000000};
    return 0;
}

REPLACES int gettimeofday(struct timeval *out, void *zone) {
    struct timespec now;
    (void)zone, clock_gettime(CLOCK_REALTIME, &now);
    *out = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

REPLACES time_t time(time_t *out) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return out ? *out = now.tv_sec : now.tv_sec;
}

REPLACES pid_t getpid(void) { return calling ? 4242 : (pid_t)syscall(SYS_getpid); }
