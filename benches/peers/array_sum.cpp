// Prints the sum of an array. With any argument it keeps that sum in 32 bits, which is wrong.
#include <cstdio>

int main(int argc, char**) {
  long long n, x, sum = 0;
  if (std::scanf("%lld", &n) != 1) return 1;
  while (n-- > 0 && std::scanf("%lld", &x) == 1) sum += x;
  std::printf("%lld\n", argc > 1 ? static_cast<int>(sum) : sum);
}
