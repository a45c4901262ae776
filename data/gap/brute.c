// Right, but it tries every pair.
#include <stdio.h>
#include <stdlib.h>

static int a[200000];

int main(void) {
  int n, least = 1000000000;
  if (scanf("%d", &n) != 1) return 1;
  for (int i = 0; i < n; i++) {
    if (scanf("%d", &a[i]) != 1) return 1;
    for (int j = 0; j < i; j++)
      if (abs(a[i] - a[j]) < least) least = abs(a[i] - a[j]);
  }
  printf("%d\n", least);
}
