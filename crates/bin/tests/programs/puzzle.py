"""A right solution of the puzzle, as slow as a contestant's Python is."""

while (size := list(map(int, input().split()))) != [0, 0]:
    rows, cols = size
    tiles = [int(word) for _ in range(rows) for word in input().split()]
    below = rows - 1 - tiles.index(0) // cols
    tiles.remove(0)
    swaps = 0
    for place in range(len(tiles)):
        while (home := tiles[place] - 1) != place:
            tiles[place], tiles[home] = tiles[home], tiles[place]
            swaps += 1
    print("NO" if (swaps + (0 if cols % 2 else below)) % 2 else "YES")
