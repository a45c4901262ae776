/* Plain solutions of both problems, by which the output validator checks the jury's answers. It follows reader.h. */

/* The work doubles with each enemy, and the validator does it again for every submission. */
#define MAX_SOLVED_ENEMIES 12

static int is_solvable(const Board *board) {
    int count = board->rows * board->cols;
    if (board->rows == 1 || board->cols == 1) {
        /* Tiles cannot pass each other, so they must be in order already. */
        for (int cell = 0; cell < count; cell++)
            if (cell != board->start && board->cells[cell] != cell + (cell < board->start)) return 0;
        return 1;
    }
    /* A move swaps two cells and takes the blank one step. So the swaps that sort the board and the blank's steps to
     * its corner must both be even or both be odd. A cycle of n cells takes n - 1 swaps. */
    char *is_seen = allocate(count, 1);
    int swaps = count;
    for (int first = 0; first < count; first++) {
        swaps -= !is_seen[first];
        for (int cell = first; !is_seen[cell]; cell = (board->cells[cell] + count - 1) % count) is_seen[cell] = 1;
    }
    free(is_seen);
    int steps = (board->rows - 1 - board->start / board->cols) + (board->cols - 1 - board->start % board->cols);
    return swaps % 2 == steps % 2;
}

/* The fewest moves that capture every enemy, or -1. There are at most MAX_SOLVED_ENEMIES of them. */
static int fewest_moves(const Board *board) {
    int enemies = 0, cell_of[MAX_SOLVED_ENEMIES];
    if (!reaches_every_enemy(board)) return -1;
    for (int cell = 0; cell < board->rows * board->cols; cell++)
        if (board->cells[cell] == ENEMY) cell_of[enemies++] = cell;

    /* best[set][last] is the shortest route that captures the enemies of `set`, and the enemy `last` at its end. */
    static int best[1 << MAX_SOLVED_ENEMIES][MAX_SOLVED_ENEMIES];
    int between[MAX_SOLVED_ENEMIES][MAX_SOLVED_ENEMIES];
    for (int a = 0; a < enemies; a++) {
        int *distance = knight_distances(board, cell_of[a]);
        for (int b = 0; b < enemies; b++) between[a][b] = distance[cell_of[b]];
        best[1 << a][a] = distance[board->start];
        free(distance);
    }
    int all = (1 << enemies) - 1;
    for (int set = 1; set <= all; set++) {
        for (int last = 0; last < enemies; last++) {
            int before = set & ~(1 << last);
            if (before == set || before == 0) continue;
            best[set][last] = INT_MAX;
            for (int previous = 0; previous < enemies; previous++) {
                if (!(before >> previous & 1)) continue;
                int moves = best[before][previous] + between[previous][last];
                if (moves < best[set][last]) best[set][last] = moves;
            }
        }
    }
    int fewest = enemies == 0 ? 0 : INT_MAX;
    for (int last = 0; last < enemies; last++)
        if (best[all][last] < fewest) fewest = best[all][last];
    return fewest;
}
