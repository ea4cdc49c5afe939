/* Needs no library: a jump table, thread-free statics, division, floats and calls through pointers. */
typedef long long wide;
static volatile int seed = 7;
static char line[96], *cursor = line;
const char digits[] = "0123456789";

static __attribute__((noinline)) void put(wide value) {
    unsigned small = value < 0 ? -value : value;
    char reversed[12], *next = reversed;
    do *next++ = digits[small % 10]; while (small /= 10);
    if (value < 0) *cursor++ = '-';
    while (next != reversed) *cursor++ = *--next;
    *cursor++ = ' ';
}

__attribute__((noinline)) int pick(int which, int x) {
    switch (which) {
    case 0: return x * 1000 / seed;
    case 1: return x << 17;
    case 2: return -x % (seed - 3);
#ifdef __mips_soft_float
    case 3: return x * 5 / 2;
#else
    case 3: return (int)(x * 2.5);
#endif
    case 4: return x > seed ? 11 : 22;
    case 5: return x ^ 0x12345678;
    default: return 0;
    }
}

int (*volatile chooser)(int, int) = pick;

int run(char **text) {
    for (int which = 0; which < 7; which++) put(chooser(which, seed + which));
    *text = line;
    return cursor - line;
}
