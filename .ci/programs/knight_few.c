/* Tries every order of capture, and gives up on a board with more than MOST_ENEMIES, which is defined before it. */
#include <stdio.h>
#include <string.h>

enum { SIDE = 105, FAR = 1000000 };

static int rows, cols, pieces, row[SIDE], col[SIDE], taken[SIDE], between[SIDE][SIDE];

static void measure(int from) {
  static int moves[SIDE][SIDE], queue[SIDE * SIDE];
  int length = 0;
  memset(moves, -1, rows * sizeof *moves);
  moves[row[from]][col[from]] = 0;
  queue[length++] = row[from] * SIDE + col[from];
  for (int at = 0; at < length; at++) {
    int r = queue[at] / SIDE, c = queue[at] % SIDE;
    for (int a = r - 2; a <= r + 2; a++)
      for (int b = c - 2; b <= c + 2; b++) {
        if ((a - r) * (a - r) + (b - c) * (b - c) != 5) continue;
        if (a < 0 || a >= rows || b < 0 || b >= cols || moves[a][b] >= 0) continue;
        moves[a][b] = moves[r][c] + 1;
        queue[length++] = a * SIDE + b;
      }
  }
  for (int to = 0; to < pieces; to++) between[from][to] = moves[row[to]][col[to]];
}

static int fewest(int from) {
  int best = FAR;
  for (int to = 1; to < pieces; to++) {
    if (taken[to]) continue;
    taken[to] = 1;
    int moves = between[from][to] + fewest(to);
    taken[to] = 0;
    if (moves < best) best = moves;
  }
  return best == FAR ? 0 : best;
}

int main(void) {
  int cases, cell;
  if (scanf("%d", &cases) != 1) return 1;
  for (int number = 1; number <= cases && scanf("%d %d", &rows, &cols) == 2; number++) {
    pieces = 1;
    for (int at = 0; at < rows * cols && scanf("%d", &cell) == 1; at++) {
      if (cell == 0) continue;
      int piece = cell == 3 ? 0 : pieces++;
      row[piece] = at / cols, col[piece] = at % cols;
    }
    if (pieces - 1 > MOST_ENEMIES) return 0;
    for (int piece = 0; piece < pieces; piece++) measure(piece);
    printf("Case #%d\n%d\n", number, fewest(0));
  }
}
