#!/usr/bin/env bash
# Every built-in language with its real compiler. `cargo test` may assume only one for C.
source .ci/lib.sh
need_packages default-jdk-headless fp-compiler g++ golang-go jq python3
need_conda kotlin
need_casemill
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config
mkdir 'my sources'
cd 'my sources'

try() {
  casemill stress puzzle --cases 1 --max-side 3 --shrink-time 0s --memory-limit 256MB \
    --save "$scratch/findings" --format json "$@"
}

# Tests the report on a program with the filter in the first argument. No program here is right.
expect() {
  echo "${*:2}"
  try "${@:2}" >"$scratch/report.json" || [[ $? == 1 ]]
  jq --exit-status "$1" "$scratch/report.json" >/dev/null || { cat "$scratch/report.json" && false; }
}

prints() {
  expect ".failure.found == \"$1\"" "${@:2}"
}

# Writes standard input to a file as an editor on Windows would, with a byte order mark and CRLF.
save() {
  { printf '\xef\xbb\xbf' && sed 's/$/\r/'; } >"./$1"
}

save '-bài 1.c' <<'END'
#include <math.h>
#include <stdio.h>
int main(int n, char **words) { int *class = &n; printf("%.0f\n", cbrt(343 * *class)); }
END
save '-bài 1.CPP' <<'END'
#include <bits/stdc++.h>
#include "seven.h"
int main() { std::thread([] { std::cout << std::popcount(127u) * SEVEN / 7 * ONLINE_JUDGE; }).join(); }
END
echo '#define SEVEN 7' >seven.h
save '-bài 1.RS' <<'END'
mod seven;
fn main() { println!("{}", seven::SEVEN); }
END
echo 'pub const SEVEN: u8 = 7;' >seven.rs
save '-bài 1.PAS' <<'END'
uses seven_unit;
begin writeln(SEVEN) end.
END
echo 'unit seven_unit; interface {$''I value.inc} implementation end.' >seven_unit.pas
echo 'const SEVEN = 7;' >value.inc
save '-bài 1.PY' <<'END'
from seven import SEVEN
print(SEVEN)
END
echo 'SEVEN = 7' >seven.py
save '-bài 1.JAVA' <<'END'
package contest;
public class Main { public static void main(String[] words) { System.out.println(7); } }
END
save '-bài 1_test.GO' <<'END'
package main
import "fmt"
func main() { fmt.Println(7) }
END
save '-bài 1.KT' <<'END'
package contest
fun depth(n: Int): Int = if (n == 0) 0 else 1 + depth(n - 1)
fun main() = println(depth(700000) / 100000)
END

files_before=$(find . | sort)
for source in ./-bài*; do
  prints 7 "$source"
done

echo "A change in a header, a module or a unit is noticed"
sed -i 's/7/8/' seven.h seven.rs seven.py value.inc
for extension in CPP RS PAS PY; do
  prints 8 "./-bài 1.$extension" --input-file TASK.INP
done
diff <(echo "$files_before") <(find . | sort)

echo "A compile error names the user's file"
for extension in c cpp rs pas py java go kt; do
  echo 'this is ( no program' >"bad one.$extension"
  try "bad one.$extension" 2>"$scratch/message" || [[ $? == 2 ]]
  grep -F "error: bad one.$extension does not compile" "$scratch/message"
  tail -n +2 "$scratch/message" | grep -F "bad one.$extension" >/dev/null
done

echo "The sanitizers work for C++"
echo '#include <vector>
int main(int n, char **) { std::vector<int> numbers(n); return numbers.data()[n]; }' >past.cpp
expect '.failure.stderr | test("SUMMARY: AddressSanitizer: heap-buffer-overflow.*\n$")' past.cpp --sanitize
prints 8 './-bài 1.CPP' --sanitize

if python2 --version >/dev/null 2>&1; then
  printf '#!/usr/bin/env python2\nprint 7\n' >old.py
  prints 7 old.py
else
  echo "NOT TESTED: Python 2, which is not installed"
fi
