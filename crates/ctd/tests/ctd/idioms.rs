//! Descriptions with the assertions that setters write.

pub(crate) const ARRAYS: &str = "INT(1, 10^6, t) NEWLINE
    REP(t) INT(1, 200000, n) NEWLINE REP(n, SPACE) INT(-10^9, 10^9, a) END NEWLINE END";

pub(crate) const ARRAY: &str =
    "INT(1, 200000, n) NEWLINE REPI(i, n, SPACE) INT(-10^9, 10^9, a[i]) END NEWLINE";

pub(crate) const TWO_ARRAYS: &str = "INT(1, 1000, n) NEWLINE
    REP(n, SPACE) INT(0, 99) END NEWLINE  REP(n, SPACE) INT(0, 99) END NEWLINE";

pub(crate) const GRID: &str = r#"INT(1, 1000, h) SPACE INT(1, 1000, w) NEWLINE ASSERT(h * w <= 100000)
    REP(h) REGEX("[.#]+", row) NEWLINE ASSERT(STRLEN(row) == w) END"#;

pub(crate) const WORD: &str =
    r#"INT(1, 10^6, n) NEWLINE REGEX("[a-z]+", s) NEWLINE ASSERT(STRLEN(s) == n)"#;

pub(crate) const PERMUTATION: &str = "INT(1, 200000, n) NEWLINE
    REPI(i, n, SPACE) INT(1, n, p[i]) END NEWLINE ASSERT(UNIQUE(p))";

pub(crate) const DERANGEMENT: &str = "INT(2, 200000, n) NEWLINE
    REPI(i, n, SPACE) INT(1, n, p[i]) ASSERT(p[i] != i + 1) END NEWLINE ASSERT(UNIQUE(p))";

pub(crate) const CARDS: &str = r#"INT(1, 60, n) NEWLINE
    REPI(i, n) REGEX("([2-9JQKA]|10)", rank[i]) REGEX("[CDHS]", suit[i]) NEWLINE END ASSERT(UNIQUE(rank, suit))"#;

pub(crate) const NAMES: &str = r#"INT(1, 10^5, n) NEWLINE
    REPI(i, n) REGEX("[a-z]([a-z ]*[a-z])?", name[i]) NEWLINE ASSERT(STRLEN(name[i]) <= 20) END ASSERT(UNIQUE(name))"#;

pub(crate) const GRAPHS: &str = "INT(1, 100, t) NEWLINE
    REP(t)
      INT(2, 10^5, n) SPACE INT(1, 200000, m) NEWLINE
      REPI(i, m)
        INT(1, n, a) SPACE INT(1, n, b) NEWLINE ASSERT(a != b)
        IF(a < b) SET(u[i] = a, v[i] = b) ELSE SET(u[i] = b, v[i] = a) END
      END
      ASSERT(UNIQUE(u, v)) UNSET(u, v)
    END";

pub(crate) const RISING: &str = "INT(1, 200000, n) NEWLINE SET(last = 0)
    REP(n, SPACE) INT(1, 200000, x) ASSERT(last < x) SET(last = x) END NEWLINE";

pub(crate) const SORTED: &str = "INT(1, 200000, n) NEWLINE
    REPI(i, n, SPACE) INT(1, 10^9, a[i]) IF(i > 0) ASSERT(a[i - 1] <= a[i]) END END NEWLINE";

pub(crate) const FALLING: &str = "INT(1, 1000, n) NEWLINE SET(above = 1001)
    REP(n, SPACE) INT(1, above - 1, x) SET(above = x) END NEWLINE";

pub(crate) const BOUNDED_SUM: &str = "INT(1, 10^4, t) NEWLINE SET(sum = 0)
    REP(t) INT(1, 200000, n) NEWLINE REP(n, SPACE) INT(1, 9) END NEWLINE SET(sum = sum + n) END
    ASSERT(sum <= 200000)";

pub(crate) const EXACT_SUM: &str = "INT(1, 1000, n) SPACE INT(1, 10^6, total) NEWLINE SET(sum = 0)
    REP(n, SPACE) INT(1, 1000, x) SET(sum = sum + x) END NEWLINE ASSERT(sum == total)";

pub(crate) const TO_THE_END: &str =
    "WHILE(!ISEOF) INT(1, 100, n) REP(n) SPACE INT(0, 99) END NEWLINE END";

pub(crate) const BEFORE_ZERO: &str = r#"WHILE(!MATCH("0")) INT(0, 100, n) REP(n) SPACE INT(0, 99) END NEWLINE END
    STRING("0") NEWLINE"#;

pub(crate) const READ_AHEAD: &str = "INT(0, 100, n) NEWLINE
    WHILE(n != 0) REP(n, SPACE) INT(0, 99) END NEWLINE INT(0, 100, n) NEWLINE END";

pub(crate) const LAST_ROUND: &str = "SET(done = 0)
    WHILE(done == 0)
      INT(0, 100, h) SPACE INT(0, 100, w) NEWLINE
      IF(h == 0 && w == 0) SET(done = 1) ELSE ASSERT(h > 0 && w > 0) REP(h * w, SPACE) INT(0, 9) END NEWLINE END
    END";

pub(crate) const COUNTING: &str = "INT(1, 10^6, t) NEWLINE SET(k = 0)
    WHILE(k < t) INT(1, 9) NEWLINE SET(k = k + 1) END";

pub(crate) const ALL: &[&str] = &[
    ARRAYS,
    ARRAY,
    TWO_ARRAYS,
    GRID,
    WORD,
    PERMUTATION,
    DERANGEMENT,
    CARDS,
    NAMES,
    GRAPHS,
    RISING,
    SORTED,
    FALLING,
    BOUNDED_SUM,
    EXACT_SUM,
    TO_THE_END,
    BEFORE_ZERO,
    READ_AHEAD,
    LAST_ROUND,
    COUNTING,
    "INT(1, 99, n) SPACE INT(1, 99, m) NEWLINE ASSERT(n * m % 2 == 0) REP(n) REP(m, SPACE) INT(0, 1) END NEWLINE END",
    "INT(1, 100, m) NEWLINE REP(m^3, SPACE) INT(1, 10^1000) END NEWLINE",
    "INT(1, 10^9, x) NEWLINE ASSERT(x % 1000 == 7)",
    "INT(-10^30, 10^30, a) SPACE INT(-10^30, 10^30, b) SPACE INT(-10^30, 10^30, c) NEWLINE ASSERT(a + b == c)",
    "INT(1, 10^5, n) NEWLINE REP(n) INT(1, 10^18, l) SPACE INT(1, 10^18, r) NEWLINE ASSERT(l < r) END",
    "INT(2, 10^5, n) NEWLINE REPI(i, n - 1, SPACE) INT(1, i + 1) END NEWLINE",
    "INT(1, 500, n) NEWLINE REPI(i, n) REP(i + 1, SPACE) INT(0, 9) END NEWLINE END",
    "INT(1, 999, n) NEWLINE REPI(i, n) INT(1, 999, x[i]) NEWLINE ASSERT(UNIQUE(x)) END",
    "INT(1, 999, n) NEWLINE REPI(i, n) INT(1, 999, x) NEWLINE ASSERT(!INARRAY(x, seen)) SET(seen[i] = x) END",
    "INT(1, 99, n) NEWLINE REPI(i, n) INT(1, 10, x[i]) NEWLINE END REPI(i, n) INT(1, 10, y[i]) NEWLINE END ASSERT(UNIQUE(x, y))",
    "INT(1, 99, n) NEWLINE REPI(i, n, SPACE) INT(1, 10^9, a[i]) END NEWLINE REPI(i, n - 1) ASSERT(a[i] < a[i + 1]) END",
    "INT(1, 99, n) NEWLINE SET(odd = 0) REP(n) INT(0, 9) NEWLINE SET(odd = 1 - odd) END ASSERT(odd == 0 || odd == 1)",
    "INT(1, 99, n) NEWLINE REP(n) FLOATP(0, 1, 2, 4, p) SPACE FLOAT(-1e9, 1e9, q, SCIENTIFIC) NEWLINE ASSERT(0 < p && p < 1) END",
    "INT(1, 99, q) NEWLINE REP(q) INT(1, 2, kind) SPACE INT(1, 9, l) IF(kind == 1) SPACE INT(l, 9) END NEWLINE END",
    r#"INT(1, 99, q) NEWLINE REP(q) IF(MATCH("A")) STRING("ADD") SPACE INT(1, 9) ELSE STRING("POP") END NEWLINE END"#,
    r#"WHILE(!ISEOF, NEWLINE) WHILE(!(ISEOF || MATCH("\n")), SPACE) INT(1, 99) END END"#,
    r#"INT(1, 99, n) SPACE INT(1, 99, m) NEWLINE SET(starts = 0)
       REP(n) REP(m) REGEX("[.#S]", c) IF(c == "S") SET(starts = starts + 1) END END NEWLINE END ASSERT(starts == 1)"#,
    "INT(1, 500, n) NEWLINE SET(x = 0) REP(n) INT(x + 1, 9999, next) NEWLINE SET(x = next) END
     INT(1, 500, m) NEWLINE SET(z = 0) REP(m) INT(z + 1, 9999, next) NEWLINE SET(z = next) END ASSERT(x == z)",
];
