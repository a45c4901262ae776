/* A solution of the puzzle as a contestant writes it. Its argument names a mistake to make. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *mistake = "";
static int is(const char *name) { return !strcmp(mistake, name); }

static int tiles[1000000], tree[1000000];

static int number(void) {
  int value = 0, c = getchar_unlocked();
  for (; c >= '0'; c = getchar_unlocked()) value = value * 10 + c - '0';
  return value;
}

static long long by_tree(int cells) {
  long long count = 0;
  int seen = 0;
  memset(tree, 0, is("clears-table") ? sizeof tree : is("stale-tree") ? 0 : cells * sizeof *tree);
  for (int at = 0; at < cells; at++) {
    if (!tiles[at]) continue;
    count += seen++;
    for (int node = tiles[at]; node; node &= node - 1) count -= tree[node];
    for (int node = tiles[at]; node < cells; node += node & -node) tree[node]++;
  }
  return count;
}

static long long by_pairs(int cells) {
  long long count = 0;
  for (int later = 0; later < cells; later++)
    for (int at = 0; at < later; at++) count += tiles[later] && tiles[at] > tiles[later];
  return count;
}

int main(int argc, char **argv) {
  if (argc > 1) mistake = argv[1];
  if (is("files") && !(freopen("P.INP", "r", stdin) && freopen("P.OUT", "w", stdout))) return 3;
  int was_tall = 0;
  long long total = 0;
  for (int rows, cols; rows = number(), cols = number(), rows;) {
    int cells = rows * cols, blank = 0, mask = is("short-tiles") ? 0xFFFF : -1;
    if (is("small-array") && cells > 998 * 999) raise(SIGSEGV);
    for (int at = 0; at < cells; at++)
      if (!(tiles[at] = number() & mask)) blank = at;
    long long count = is("pairs") ? by_pairs(cells) : by_tree(cells);
    if (is("keeps-count")) count = total += count;
    int row = blank / (is("splits-by-rows") ? rows : cols);
    int below = (is("below-from-cols") ? cols : rows) - 1 - row;
    int even = (is("parity-of-rows") ? rows : cols) % 2 == 0;
    if (is("counts-blank")) count += blank;
    if (is("inverted")) below++;
    if (is("ignores-row")) below = 0;
    int yes = (count + (even ? below : 0)) % 2 == 0 || is("always-yes");
    if (is("overflow") && even && below % 2) yes = (int)count % 2 == 1;
    if (is("overflow-16") && even && below % 2) yes = (short)count % 2 == 1;
    if (is("errs-at-random") && cells > 6 && tiles[1] * 7 % 11 < 3) yes = !yes;
    if (is("parity-of-rows-and-more") && rows % 2 != cols % 2) yes = (count + (rows % 2 ? 0 : below) + (cells == 12)) % 2 == 0;
    if (is("fails-sample") && cells == 12 && tiles[2] == 5 && tiles[6] == 11 && tiles[7] == 8 && tiles[9] == 3) yes = !yes;
    if (is("hangs") && rows == 3 && cols > 4 && !yes) for (;;) pause();
    if (is("hangs-second") && was_tall && cols > rows) for (volatile int spin = 1; spin;) continue;
    if (is("aborts") && cols >= 7) fprintf(stderr, "%d \033[31mcolumns\n", cols), abort();
    if (is("hoards") && rows >= 5) for (volatile char *page; (page = malloc(4000));) *page = 1;
    if (is("chatters") && rows >= 6) puts("debug");
    if (is("slow")) usleep(2000);
    was_tall = rows > cols;
    puts(yes ? "YES" : "NO");
  }
  return 0;
}
