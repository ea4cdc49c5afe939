// Arithmetic that llc expands to long ALU clauses, with literals of every kind.
kernel void blend(global float *out, global const float *x, global const int *n, global ulong *wide) {
  uint id = __builtin_r600_read_tidig_x();
  float a = x[id], b = x[id + 1];
  int i = n[id], j = n[id + 1];
  out[0] = __builtin_sinf(a) * -__builtin_fabsf(b) + __builtin_cosf(b) / a;
  out[1] = __builtin_fminf(__builtin_exp2f(a), __builtin_inff()) - __builtin_log2f(b) * 16777215.0f;
  out[2] = a > b ? __builtin_nanf("") : __builtin_floorf(a) + __builtin_sqrtf(b) * -1.0f;
  out[3] = (float)(i / j) + (float)((uint)i % (uint)j) + (int)a + (uint)b;
  out[4] = __builtin_popcount(i) + __builtin_clz(j) + (i << 7 | (uint)i >> 25) + (char)j;
  wide[id] = wide[id] * wide[id + 1] + (wide[id + 2] >> (i & 63));
}
