/* A wrong solution of the puzzle, to try `casemill stress` on: it forgets the blank's row. */
#include <stdio.h>

static int tiles[999 * 999];

int main(void) {
  int rows, cols;
  while (scanf("%d %d", &rows, &cols) == 2 && rows > 0) {
    int count = 0, swaps = 0;
    for (int cell = 0; cell < rows * cols; cell++) {
      int tile;
      if (scanf("%d", &tile) != 1) return 1;
      if (tile > 0) tiles[count++] = tile - 1;
    }
    for (int place = 0; place < count; place++) {
      for (int home; (home = tiles[place]) != place; swaps++) {
        tiles[place] = tiles[home];
        tiles[home] = home;
      }
    }
    puts(swaps % 2 ? "NO" : "YES");
  }
  return 0;
}
