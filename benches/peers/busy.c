// A processor-bound solution. A case is a number of steps, each of which needs the one before it.
#include <stdio.h>

int main(void) {
  int cases;
  if (scanf("%d", &cases) != 1) return 1;
  for (int number = 1; number <= cases; number++) {
    unsigned long long steps;
    if (scanf("%llu", &steps) != 1) return 1;
    unsigned long long state = steps;
    while (steps--) state = (state ^ state >> 29) * 6364136223846793005ULL + 1;
    printf("Case #%d: %llu\n", number, state);
  }
}
