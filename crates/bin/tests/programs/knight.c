/* A solution of the knight that tries every order. Its argument names a mistake to make. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *mistake = "";
static int is(const char *name) { return !strcmp(mistake, name); }

static int rows, cols, pieces, row[105], col[105], step[105][105], taken[105], returns;

/* The board lies inside a margin, which only the endless board uses. */
static void measure(int from) {
  static const int down[] = {1, 1, 2, 2, -1, -1, -2, -2}, right[] = {2, -2, 1, -1, 2, -2, 1, -1};
  static int moves[115][115], queue[115 * 115][2];
  int margin = is("endless") ? 4 : 0, ways = is("forward") ? 4 : 8, length = 1;
  for (int r = 0; r < rows + 8; r++) memset(moves[r], -1, (cols + 8) * sizeof(int));
  moves[queue[0][0] = row[from] + 4][queue[0][1] = col[from] + 4] = 0;
  for (int at = 0; at < length; at++) {
    for (int way = 0; way < ways; way++) {
      int r = queue[at][0] + down[way], c = queue[at][1] + right[way];
      if (r < 4 - margin || c < 4 - margin || r >= rows + 4 + margin || c >= cols + 4 + margin) continue;
      if (moves[r][c] >= 0 || (is("small-array") && r == 108 && c == 108)) continue;
      moves[r][c] = moves[queue[at][0]][queue[at][1]] + 1;
      queue[length][0] = r, queue[length++][1] = c;
    }
  }
  for (int to = 0; to < pieces; to++) {
    int a = abs(row[to] - row[from]), b = abs(col[to] - col[from]);
    step[from][to] = moves[row[to] + 4][col[to] + 4];
    if (is("no-exceptions") && a == 2 && b == 2) step[from][to] = 2;
    if (step[from][to] < 0 && !is("adds-minus-one")) step[from][to] = 1000000;
  }
}

static int best(int at, int left) {
  if (!left) return returns ? step[at][0] : 0;
  int least = 1 << 30;
  for (int next = 1; next < pieces; next++) {
    if (taken[next]) continue;
    taken[next] = 1;
    int moves = step[at][next] + best(next, left - 1);
    taken[next] = 0;
    if (moves < least) least = moves;
  }
  return least;
}

static int nearest_first(int at) {
  int nearest = 0;
  for (int next = 1; next < pieces; next++)
    if (!taken[next] && (!nearest || step[at][next] < step[at][nearest] + is("nearest-last"))) nearest = next;
  taken[nearest] = 1;
  return nearest ? step[at][nearest] + nearest_first(nearest) : 0;
}

int main(int argc, char **argv) {
  if (argc > 1) mistake = argv[1];
  returns = is("returns");
  int cases, cell;
  if (scanf("%d", &cases) != 1) return 3;
  for (int number = 1; number <= cases; number++) {
    if (scanf("%d %d", &rows, &cols) != 2) return 3;
    pieces = 1;
    for (int at = 0; at < rows * cols && scanf("%d", &cell) == 1; at++) {
      int piece = cell == 1 ? pieces++ : 0;
      if (cell) row[piece] = at / cols, col[piece] = at % cols;
    }
    for (int from = 0; from < pieces; from++) measure(from);
    memset(taken, 0, sizeof taken);
    int moves = is("nearest") || is("nearest-last") ? nearest_first(0) : best(0, pieces - 1);
    if (is("byte-sum")) moves = (signed char)moves;
    printf("Case #%d\n%d\n", is("always-first") ? 1 : number, moves < 1000000 ? moves : -1);
  }
  return 0;
}
