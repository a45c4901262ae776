// Wrong on purpose: the nearest enemy is always taken first.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
  int cases, rows, cols;
  if (scanf("%d", &cases) != 1) return 1;
  for (int number = 1; number <= cases && scanf("%d %d", &rows, &cols) == 2; number++) {
    std::vector<int> cells(rows * cols);
    int knight = 0, moves = 0;
    for (int place = 0; place < rows * cols; place++) {
      if (scanf("%d", &cells[place]) != 1) return 1;
      if (cells[place] == 3) knight = place;
    }
    for (bool captured = true; captured;) {
      std::vector<int> steps(rows * cols, -1), queue{knight};
      steps[knight] = 0;
      captured = false;
      for (size_t next = 0; next < queue.size() && !captured; next++) {
        int at = queue[next];
        if ((captured = cells[at] == 1)) cells[knight = at] = 0, moves += steps[at];
        for (int row = at / cols - 2; row <= at / cols + 2; row++)
          for (int col = at % cols - 2; col <= at % cols + 2; col++) {
            bool inside = row >= 0 && row < rows && col >= 0 && col < cols;
            if (inside && abs((row - at / cols) * (col - at % cols)) == 2 && steps[row * cols + col] < 0)
              steps[row * cols + col] = steps[at] + 1, queue.push_back(row * cols + col);
          }
      }
    }
    printf("Case #%d\n%d\n", number, moves);
  }
}
