// Wrong on purpose: the count of inversions wraps at 32 bits, and its remainder can then be -1.
#include <cstdio>
#include <vector>

int main() {
  int rows, cols;
  while (scanf("%d %d", &rows, &cols) == 2 && rows) {
    std::vector<unsigned> tree(rows * cols);
    unsigned inversions = 0;
    int below = 0;
    for (int place = 0; place < rows * cols; place++) {
      int tile;
      if (scanf("%d", &tile) != 1) return 1;
      if (!tile) {
        below = rows - 1 - place / cols;
        continue;
      }
      for (int at = tile; at < rows * cols; at += at & -at) inversions += tree[at];
      for (int at = tile; at; at -= at & -at) tree[at]++;
    }
    int wrapped = inversions;
    puts(wrapped % 2 == (cols % 2 ? 0 : below % 2) ? "YES" : "NO");
  }
}
