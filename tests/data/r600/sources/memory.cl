// Every width of load and store, tables of three kinds, an indexed vector, and local and global atomics.
void group_sync(void) __asm("llvm.r600.group.barrier");
constant float curve[5] = {0.0f, 0.125f, -3.5e-20f, 1e30f, 7.0f};
static constant uchar digits[] = "0123456789abcdef";
constant short steps[3] = {-1, 300, 7};

kernel void shuffle(global char *bytes, global ushort *halves, global int2 *pairs, global float4 *quads,
                    local int *shared, global uint *counts) {
  uint id = __builtin_r600_read_tidig_x();
  int2 pair = pairs[id];
  float4 quad = quads[id];
  shared[id] = bytes[id] + halves[id];
  group_sync();
  int old = __sync_fetch_and_and(&shared[1], pair.x) + __sync_val_compare_and_swap(&shared[2], pair.y, 9);
  __sync_fetch_and_min(&shared[3], old);
  __sync_fetch_and_umax(&counts[0], old);
  __sync_fetch_and_xor(&counts[1], old);
  quad[old & 3] = curve[pair.x % 5];
  bytes[id] = digits[old & 15];
  halves[id] = steps[pair.y % 3];
  pairs[id] = pair.yx;
  quads[id] = quad;
}
