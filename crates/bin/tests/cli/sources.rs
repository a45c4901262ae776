//! Programs that are given as source: compiling them, the cache, and what Java and Python need.
//!
//! Only a C compiler and `sh` are assumed. `.ci/steps/45-languages.sh` covers every language.

use std::{
    fs,
    io::{self, Write},
    thread,
};

use crate::support::{Folder, Run, project};

/// A shell function that tests a program on one small case, with a cache and a table of its own.
const PRELUDE: &str = r#"
    export XDG_CACHE_HOME=$PWD/.cache XDG_CONFIG_HOME=$PWD/.config
    try() { casemill stress puzzle --cases 1 --max-side 3 --shrink-time 0s --save .findings "$@"; }
"#;

const TABLE: &str = ".config/casemill/languages.toml";

fn run(folder: &Folder, line: &str) -> Run {
    folder.run(&format!("{PRELUDE}{line}"))
}

/// Asserts that the program in `arguments` runs and prints `word`, which `stress` reports as wrong.
#[track_caller]
fn assert_prints(folder: &Folder, arguments: &str, word: &str) {
    let report = run(folder, &format!("try --format json {arguments}")).exits(1).json();
    assert_eq!(report["failure"]["found"], word, "{report:#}");
}

/// A C program that prints the string `expression`.
fn c_printing(expression: &str) -> String {
    format!("#include <stdio.h>\nint main(int n, char **words) {{ puts({expression}); }}\n")
}

/// A Java program with `body` in its `main`.
fn java_doing(body: &str) -> String {
    format!(
        "public class Main {{
            static int depth(int n) {{ return n == 0 ? 0 : 1 + depth(n - 1); }}
            public static void main(String[] words) throws Exception {{ {body} }}
        }}"
    )
}

/// Whether the command `probe` works here. If not, this says so past the harness, which would hide a
/// `println`.
fn works(probe: &str) -> bool {
    let works = Folder::new().command(probe).output().unwrap().status.success();
    if !works {
        let test = thread::current().name().unwrap_or_default().to_owned();
        let notice = format!("NOT TESTED: {test}, because this fails: {probe}\n");
        io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    works
}

/// A folder whose C compiler is `./compiler`, which runs `before_build` and logs each build.
fn with_logging_compiler(before_build: &str) -> Folder {
    let folder = Folder::new();
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n--version) cat version; exit;;\n*-M) ;;\n\
         *) echo >> builds; {before_build}\nesac\nexec cc \"$@\"\n"
    );
    folder.write("compiler", script).write("version", "1").write("builds", "");
    folder.write(TABLE, "[c]\ncompile = './compiler {sources} -o {binary}'");
    folder.run("chmod +x compiler").exits(0);
    folder
}

fn builds(folder: &Folder) -> usize {
    folder.read("builds").lines().count()
}

#[test]
fn a_source_of_any_name_is_compiled_and_leaves_nothing_beside_it() {
    let folder = Folder::new();
    let source =
        format!("\u{feff}{}", c_printing("ONLINE_JUDGE ? words[1] : 0").replace('\n', "\r\n"));
    let names = ["-o.c", "@a.c", "a: $b #c.c", "bài giải.c"];
    for name in names {
        folder.write(name, &source);
        assert_prints(&folder, &format!("-- '{name}' word"), "word");
    }
    assert_prints(&folder, "'bài giải.c' --input-file A.INP -- word", "word");
    folder.run("mv ./-o.c $'\\xff.c'").exits(0);
    assert_prints(&folder, "$'\\xff.c' -- word", "word");
    folder.run("mv $'\\xff.c' ./-o.c").exits(0);
    assert_eq!(folder.names(), ["-o.c", ".cache", ".findings", "@a.c", "a: $b #c.c", "bài giải.c"]);
}

#[test]
fn a_name_before_the_dashes_is_a_file_and_one_after_them_is_a_command() {
    let folder = Folder::new();
    folder.write("echo", "#!/bin/sh\necho local").write("script.py", "#!/bin/sh\necho direct");
    folder.write("sh/a.c", c_printing("\"folder\"")).write("marked.c", c_printing("\"compiled\""));
    folder.write("notes.txt", "").run("chmod +x echo script.py marked.c").exits(0);
    assert_prints(&folder, "echo", "local");
    assert_prints(&folder, "./echo", "local");
    assert_prints(&folder, "-- echo command", "command");
    assert_prints(&folder, "sh", "folder");
    assert_prints(&folder, "-- sh -c 'echo shell'", "shell");
    assert_prints(&folder, "-- ./script.py", "direct");
    assert_prints(&folder, "-- ./marked.c", "compiled");
    folder.run("cc marked.c -o binary.c").exits(0);
    assert_prints(&folder, "-- ./binary.c", "compiled");
    run(&folder, "try notes.txt").exits(2).says("notes.txt is not executable");
    run(&folder, "try absent.c").exits(2).says("cannot read absent.c");
    run(&folder, "try").exits(2).says("PROGRAM");
}

#[test]
fn a_source_is_compiled_again_exactly_when_something_has_changed() {
    let folder = with_logging_compiler("");
    folder.write("src/a.c", format!("#include \"../my lib/a.h\"\n{}", c_printing("WORD")));
    folder
        .write("my lib/a.h", "#include \"word.h\"")
        .write("include/word.h", "#define WORD \"one\"");
    let mut expected_builds = 0;
    for (change, word) in [
        ("sed -i 's/{sources}/-I include &/' .config/casemill/*", "one"),
        // Neither the size nor the date of the header tells of this change.
        ("sed -i.old s/one/two/ include/word.h; touch -r include/word.h{.old,}", "two"),
        ("echo '#define WORD \"nearer\"' > 'my lib/word.h'", "nearer"),
        ("sed -i 's/(WORD)/(WORD + 1)/' src/a.c", "earer"),
        ("sed -i 's/-I/-O1 -I/' .config/casemill/*", "earer"),
        ("echo 2 > version", "earer"),
        ("echo >> compiler", "earer"),
    ] {
        folder.run(change).exits(0);
        expected_builds += 1;
        for _ in 0..2 {
            assert_prints(&folder, "src/a.c", word);
            assert_eq!(builds(&folder), expected_builds, "{change}");
            folder.run("touch src/a.c").exits(0);
        }
    }
}

#[test]
fn a_build_from_an_old_precompiled_header_goes_with_it() {
    let folder = Folder::new();
    folder.write("a.c", format!("#include \"a.h\"\n{}", c_printing("WORD")));
    folder.write(TABLE, "c.compile = 'cc {sources} -o {binary}'");
    folder.write("a.h", "#define WORD \"old\"").run("cc a.h -o a.h.gch").exits(0);
    run(folder.write("a.h", "#define WORD \"new\""), "try a.c").exits(1);
    folder.run("rm a.h.gch").exits(0);
    assert_prints(&folder, "a.c", "new");
}

#[test]
fn processes_that_start_together_share_one_build() {
    let folder = with_logging_compiler("sleep 0.3");
    folder.write("a.c", c_printing("\"word\""));
    let line = "for n in 1 2 3 4; do try a.c --format json > $n.json & done; wait; grep -l '\"word\"' *.json";
    run(&folder, line).prints("1.json\n2.json\n3.json\n4.json\n");
    assert_eq!(builds(&folder), 1);
}

#[test]
fn an_interrupted_build_is_never_used() {
    // The compiler's parent is the helper process, whose parent is casemill.
    let kill =
        "if rm once; then echo half > $3; kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); exit; fi";
    let folder = with_logging_compiler(kill);
    folder.write("a.c", c_printing("\"word\"")).write("once", "");
    run(&folder, "try a.c; echo $?").prints("137\n");
    assert_prints(&folder, "a.c", "word");
}

#[test]
fn a_source_that_is_saved_during_its_build_is_not_kept_under_its_old_text() {
    let folder = with_logging_compiler("mv saved a.c");
    folder.write("a.c", c_printing("\"old\"")).write("saved", c_printing("\"new\""));
    run(&folder, "try a.c").exits(2).says("a.c changed while it was compiled");
    folder.write("a.c", c_printing("\"old\""));
    assert_prints(&folder, "a.c", "old");
}

#[test]
fn a_compile_error_shows_the_start_of_the_message_in_escaped_lines() {
    let folder = Folder::new();
    let errors: String = (1..500).map(|n| format!("int a{n} = unknown{n};\n")).collect();
    folder.write("a.c", errors);
    let failed = run(&folder, "try a.c");
    failed.exits(2).prints("").says("error: a.c does not compile\n  a.c:1:").says("\n  …\n");
    assert!(failed.stderr.lines().count() < 40, "{failed:?}");

    folder.write("a.c", "#warning noise\n".repeat(50) + "int a = " + &"b".repeat(5000) + ";");
    let failed = run(&folder, "try a.c");
    failed.exits(2).says("\n  …\n  a.c:51:9: error:");
    assert!(failed.stderr.len() < 3000, "{failed:?}");

    folder.write(
        TABLE,
        r#"c.compile = "sh -c 'echo one; printf \"\\033[2J\" >&2; exit 1' {main} {binary}""#,
    );
    run(&folder, "try a.c").exits(2).says("\n  one\n  \\u{1b}[2J\n");
}

#[test]
fn the_table_can_be_changed_and_its_faults_are_named() {
    let folder = Folder::new();
    folder.write("a.c", "").write("A.SH", "echo word");
    folder
        .write(TABLE, "[shell]\nextensions = ['sh']\ncompile = 'sh -n {main}'\nrun = 'sh {main}'");
    assert_prints(&folder, "A.SH", "word");
    assert!(!folder.path(".cache").exists(), "an interpreted language needs no cache");

    for (table, message) in [
        (
            "c.compile = 'absent-cc {main} {binary}'",
            "C needs absent-cc, which was not found; install it, or name another under [c] in /",
        ),
        ("c.run = 'absent-emulator {binary}'", "C needs absent-emulator"),
        (
            "c.compile = \"sh -c 'echo no cc; exit 127' {main} {binary}\"",
            "C needs sh, which says \"no cc\"",
        ),
        ("c.compiler = 'cc'", "languages.toml: [c]: unknown field `compiler`"),
        ("c.run = ''", "[c]: run is empty"),
        ("c.compile = 'cc {source} -o {binary}'", "[c]: {source} is none of the placeholders"),
        ("c.compile = 'cc -c{sources} -o {binary}'", "{sources} must be a word of its own"),
        ("c.compile = 'cc -o {binary}'", "[c]: compile names no source"),
        ("c.compile = ''", "[c]: run uses {binary}, which compile never writes"),
        ("c.compile = 'cc {sources} -o {folder}/a'", "run uses {binary}"),
        ("java.compile = 'javac {sources}'", "[java]: run uses {folder}"),
        ("python.run = 'python3 {class}'", "[python]: run uses {class}"),
        ("python.run = 'python3'", "[python]: run does not name the program"),
        ("c.run = '\"'", "a quote is not closed"),
        ("d.run = 'x'", "[d]: missing field `extensions`"),
        ("run = 'x'", "run must be under a language's heading"),
        ("\n[c", "languages.toml: line 2"),
    ] {
        run(folder.write(TABLE, table), "try a.c").exits(2).says(message);
    }
    run(folder.write(TABLE, ""), "XDG_CACHE_HOME=a.c try a.c").exits(2).says("XDG_CACHE_HOME");
}

#[test]
fn the_manual_shows_the_built_in_commands() {
    let read = |path| fs::read_to_string(project(path)).unwrap();
    let (table, manual) = (read("crates/compile/src/languages.toml"), read("docs/programs.md"));
    let fields = table.lines().filter_map(|line| line.strip_suffix('"')?.split_once(" = \""));
    let commands: Vec<_> = fields.filter(|(field, _)| ["compile", "run"].contains(field)).collect();
    assert!(commands.len() >= 16);
    for (_, command) in commands {
        assert!(manual.contains(&format!("`{command}`")), "{command}");
    }
}

#[test]
fn a_folder_of_sources_is_one_program() {
    let folder = Folder::new();
    folder.write("p/a.c", format!("char *word(void);\n{}", c_printing("word()")));
    folder.write("p/lib/b.c", "#include \"b.h\"\nchar *word(void) { return WORD; }");
    folder.write("p/._a.c", "not C").write("p/README", "");
    for word in ["one", "two"] {
        folder.write("p/lib/b.h", format!("#define WORD \"{word}\""));
        assert_prints(&folder, "p", word);
    }
    run(folder.write("p/c.py", ""), "try p").exits(2).says("sources in both C and Python");
    run(folder.write("q/README", ""), "try q").exits(2).says("no source in a known language");
}

#[test]
fn a_folder_that_leaves_a_doubt_is_refused_with_its_candidates() {
    let folder = Folder::new();
    folder.write(TABLE, "[python]\ncompile = ''\nrun = 'basename {main}'");
    folder.write("p/gen.py", "# tests for sol").write("p/sol.py", "gen = 1");
    run(&folder, "try p").exits(2).says("p has more than one program: p/gen.py, p/sol.py");
    folder.write("p/sol.py", "import sys, gen").write("p/__init__.py", "");
    assert_prints(&folder, "p", "sol.py");
    assert_prints(folder.write("p/main.py", "").write("p/lib/__main__.py", ""), "p", "main.py");

    folder.write("q/A.java", java_doing("")).write("q/B.java", java_doing(""));
    run(folder.write("q/C.java", "class C {}"), "try q").exits(2).says(": q/A.java, q/B.java;");

    folder.write("r/sol.c", c_printing("\"word\"")).run("cc r/sol.c -o r/run").exits(0);
    run(&folder, "try r").exits(2).says("r has more than one program: r/run, r/sol.c");
    folder.run("rm r/sol.c").exits(0);
    assert_prints(&folder, "r", "word");
}

#[test]
fn a_folder_with_scripts_is_built_in_a_copy() {
    let folder = Folder::new();
    folder.write("p/build", "#!/bin/sh\nprintf '#!/bin/sh\\ncat \"%s/word\"' \"$PWD\" > run");
    for word in ["one", "two"] {
        assert_prints(folder.write("p/word", word), "p", word);
    }
    folder.run("ls p").prints("build\nword\n");
    assert_prints(folder.write("q/run", "#!/bin/sh\necho $1"), "q -- word", "word");
    for (script, message) in [
        ("#!/bin/sh\necho no library; exit 1", "p does not compile\n  no library"),
        ("#!/bin/sh\nexit 5", "exited with status 5"),
        ("#!/bin/sh\n", "made no file named run"),
        ("#!/bin/sh\r\n", "check its #! line"),
    ] {
        run(folder.write("p/build", script), "try p").exits(2).says(message);
    }
}

#[test]
fn a_sanitizer_report_is_a_failure_that_ends_with_its_summary() {
    let folder = Folder::new();
    if !works("gcc -fsanitize=address,undefined -x c - <<< 'int main(){}' && ./a.out") {
        return;
    }
    let source =
        |expression| format!("#include <stdlib.h>\nchar *volatile p;\n{}", c_printing(expression));
    folder.write("heap.c", source("(p = calloc(1, 3), p[3] = 0, \"word\")"));
    folder.write("overflow.c", source("(p = (char *)(long)(2147483647 + n), \"word\")"));
    for (name, summary) in
        [("heap.c", "AddressSanitizer: heap-buffer"), ("overflow.c", "UndefinedBehavior")]
    {
        assert_prints(&folder, name, "word");
        let report = run(&folder, &format!("try {name} --sanitize --format json")).exits(1).json();
        assert_eq!(report["verdict"], "crash");
        let replay = report["failure"]["replay"].as_str().unwrap();
        for stderr in [report["failure"]["stderr"].as_str().unwrap(), &folder.run(replay).stderr] {
            assert!(
                stderr.lines().last().unwrap().starts_with(&format!("SUMMARY: {summary}")),
                "{stderr}"
            );
        }
    }

    // Neither a leak nor the memory that the sanitizer holds back is the program's fault.
    let churn = "({ for (n = 0; n < 200000; n++) free(p = calloc(1, 500)); p = malloc(9); p = 0; \"word\"; })";
    assert_prints(folder.write("a.c", source(churn)), "a.c --sanitize --memory-limit 16MB", "word");
    run(&folder, "try --sanitize -- casemill solve")
        .exits(0)
        .says("--sanitize does nothing for casemill");
}

#[test]
fn python_is_checked_and_run_in_place_without_litter() {
    if !works("python3 --version") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/a_lib.py", "WORD = 'word'");
    folder.write("p/SOL.PY", "\u{feff}import a_lib\r\nprint(a_lib.WORD)\r\n");
    assert_prints(&folder, "p/SOL.PY --input-file A.INP", "word");
    assert_prints(&folder, "p", "word");
    folder.run("ls p").prints("SOL.PY\na_lib.py\n");

    folder.write("old.py", "print 'word'");
    run(&folder, "try old.py").exits(2).says("old.py does not compile").says("SyntaxError");
    folder.write("old.py", "#!/usr/bin/env python2\r\nprint 'word'");
    folder.write(TABLE, "[python2]\ncompile = ''\nrun = 'sh -c \"echo second\" {main}'");
    assert_prints(&folder, "old.py", "second");

    folder.write("package/__main__.py", "print('module')");
    let report = run(&folder, "try --format json --input-file A.INP -- python3 -m package").json();
    assert_eq!(report["failure"]["found"], "module");
    folder.run(report["failure"]["replay"].as_str().unwrap()).prints("module\n");
}

#[test]
fn java_is_compiled_whatever_its_file_is_called() {
    if !works("javac -version") {
        return;
    }
    let folder = Folder::new();
    folder.write("Main.java", "another student's file");
    folder.write(
        "Nguyễn An.JAVA",
        format!("\u{feff}{}", java_doing("System.out.println(Lib.WORD);")),
    );
    for word in ["one", "two"] {
        folder.write("Lib.java", format!("class Lib {{ static String WORD = \"{word}\"; }}"));
        assert_prints(&folder, "'Nguyễn An.JAVA'", word);
    }
    folder.write("b.java", format!("package a.b;\r\n{}", java_doing("System.out.println(7);")));
    assert_prints(&folder, "b.java --input-file A.INP", "7");
    run(folder.write("c.java", java_doing("oops")), "try c.java")
        .exits(2)
        .says("\n  c.java:3: error");
    folder.run("ls *.class").exits(2);
}

#[test]
fn java_finds_a_neighbour_in_its_package_and_takes_latin_1() {
    if !works("javac -version") {
        return;
    }
    let folder = Folder::new();
    folder.write("Main.java", format!("package a.b; {}", java_doing("System.out.println(Lib.N);")));
    folder.write("Lib.java", b"package a.b; /* \xE9 */ class Lib { static int N = '\xE9'; }");
    assert_prints(&folder, "Main.java", "233");
}

#[test]
fn an_encoding_that_cannot_be_compiled_is_named() {
    let folder = Folder::new();
    let source = c_printing("\"word\"");
    for mark in ["", "\u{feff}"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> =
                format!("{mark}{source}").encode_utf16().flat_map(to_bytes).collect();
            run(folder.write("a.c", bytes), "try a.c").exits(2).says("a.c is in UTF-16");
        }
    }
    if works("python3 --version") {
        folder.write("a.py", b"print('word')\n\n# \xE9\n");
        run(&folder, "try a.py").exits(2).says("a.py is not in UTF-8");
        assert_prints(
            folder.write("a.py", b"# coding: latin-1\nprint('word') # \xE9\n"),
            "a.py",
            "word",
        );
    }
}

#[test]
fn java_keeps_its_class_path_in_a_fresh_folder() {
    if !works("javac -version") {
        return;
    }
    let folder = Folder::new();
    folder.write("Main.java", java_doing("System.out.println(words[0]);")).write("Main", "");
    folder.run("javac Main.java && mkdir lib && jar cfe lib/a.jar Main Main.class").exits(0);
    for command in
        ["Main", "-cp absent:. Main", "--class-path='lib/*' Main", "-jar lib/a.jar", "Main.java"]
    {
        assert_prints(&folder, &format!("--input-file A.INP -- java {command} word"), "word");
    }
}

#[test]
fn java_gets_a_heap_and_a_stack_that_fit_the_limit() {
    if !works("javac -version") {
        return;
    }
    let folder = Folder::new();
    let body = "
        byte[][] kept = new byte[Integer.parseInt(words[0])][];
        Thread garbage = new Thread(() -> {
            for (int i = 0; i < 1000; i++) kept[i % kept.length] = new byte[1000000];
        });
        garbage.start();
        garbage.join();
        System.out.println(depth(Integer.parseInt(words[1])));";
    folder.write("Main.java", java_doing(body)).run("javac Main.java").exits(0);
    let limits = "--memory-limit 256MB --time-limit 60s";
    for program in
        ["Main.java --", "-- java Main", "-- java Main.java", "-- java -XX:+UseParallelGC Main"]
    {
        assert_prints(&folder, &format!("{limits} {program} 60 0"), "0");
    }
    assert_prints(&folder, &format!("{limits} Main.java -- 1 1000000"), "1000000");
    assert_prints(&folder, "--memory-limit 100TB --time-limit 60s Main.java -- 1 0", "0");

    let verdict = |program| {
        run(&folder, &format!("try --format json {limits} {program}")).json()["verdict"].clone()
    };
    assert_eq!(verdict("Main.java -- 300 0"), "memory-limit");
    let full = run(&folder, &format!("try {limits} Main.java -- 300 0"));
    full.exits(1).shows("heap that casemill chose").shows("JAVA_TOOL_OPTIONS=-Xmx");
    // The user's own sizes hold.
    assert_eq!(verdict("-- java -Xss1m Main 1 1000000"), "crash");
    run(&folder, &format!("try {limits} -- java -Xmx20m Main 60 0")).shows("OutOfMemoryError");
    assert_prints(&folder, &format!("{limits} -- java -Xms300m Main 1 0"), "0");
}
