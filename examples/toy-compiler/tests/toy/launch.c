/* Starts a kernel that gccbrig compiled, as an HSA runtime would. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef void kernel(void *context, void *group_memory);

struct packet {
    uint16_t header, dimensions, group[3], reserved;
    uint32_t grid[3], private_size, group_size;
    uint64_t object;
    void *arguments;
    uint64_t unused[2];
};

static uint32_t memory[WORDS];

static void launch(kernel *run, uint32_t threads, void *arguments) {
    static char group_memory[64];
    struct packet packet = {.dimensions = 1, .group = {16, 1, 1}, .grid = {threads, 1, 1}, .arguments = arguments};
    void *context[14] = {[0] = &packet, [12] = group_memory, [13] = arguments};
    if (fread(memory, sizeof memory, 1, stdin) != 1) exit(1);
    run(context, group_memory);
    fwrite(memory, sizeof memory, 1, stdout);
}
