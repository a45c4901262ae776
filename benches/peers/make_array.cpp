// The generator that a contestant writes for a stress test: a short array, decided by the seed.
#include <cstdlib>
#include <iostream>
#include <random>

int main(int, char** argv) {
  std::mt19937 random(std::atoi(argv[1]));
  int n = 1 + random() % 10;
  std::cout << n << '\n';
  for (int i = 0; i < n; i++) std::cout << 1 + random() % 1000000000 << (i + 1 < n ? ' ' : '\n');
}
