// Loops three deep with breaks, continues and ifs between them, so that the stack grows in every way.
kernel void sieve(global int *out, global const int *in, int rows) {
  uint id = __builtin_r600_read_tidig_x();
  for (int row = 0; row < rows; row++) {
    int width = in[row + id];
    if (width < 0) continue;
    for (int column = 0; column < width; column++) {
      int cell = in[column];
      if (cell == row) break;
      if (cell & 1) {
        while (in[cell] > 7) {
          if (in[cell + 1] == 3) out[cell] = row;
          cell >>= 1;
        }
      } else {
        out[column] = cell * row;
      }
    }
  }
  out[id] = rows;
}
