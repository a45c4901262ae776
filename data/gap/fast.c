// Wrong: it takes 0 to mean that no difference has been seen yet.
#include <stdio.h>
#include <stdlib.h>

static int a[200000];

static int compare(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

int main(void) {
  int n, least = 0;
  if (scanf("%d", &n) != 1) return 1;
  for (int i = 0; i < n; i++)
    if (scanf("%d", &a[i]) != 1) return 1;
  qsort(a, n, sizeof *a, compare);
  for (int i = 1; i < n; i++)
    if (least == 0 || a[i] - a[i - 1] < least) least = a[i] - a[i - 1];
  printf("%d\n", least);
}
