//! Real programs under a runner. Most are lines of shell; for exact amounts of work or memory, this
//! executable is its own program.

use std::{
    env, fs,
    hint::black_box,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use casemill_run::{
    Cancellation, Ending, Error, Limits, Outcome, Program, Runner, serve_if_helper, signal_name,
};

const MB: u64 = 1_000_000;

macro_rules! named {
    ($($test:ident),* $(,)?) => { [$((stringify!($test), $test as fn())),*] };
}

fn main() {
    serve_if_helper();
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--hold", megabytes, seconds] => {
            hold(megabytes.parse().unwrap(), seconds.parse().unwrap())
        }
        ["--spin-in-a-thread"] => thread::spawn(spin).join().unwrap(),
        _ => run_tests(),
    }
}

fn run_tests() {
    let tests = named![
        statuses_and_signals_are_reported,
        a_missing_program_is_an_error,
        work_is_processor_time_and_sleep_is_idle_time,
        a_program_that_works_or_sleeps_too_long_is_stopped,
        overtime_tells_how_far_a_program_is_past_its_limit,
        peak_memory_is_measured_and_limited,
        output_is_limited_to_the_byte,
        only_the_end_of_standard_error_is_kept,
        named_files_are_in_a_fresh_folder,
        a_program_cannot_change_the_input_through_its_named_file,
        a_cancelled_runner_stops_at_once,
        the_folder_goes_with_the_runner,
        the_stack_follows_the_memory_limit,
        a_huge_memory_limit_leaves_room_for_threads,
        extra_memory_is_allowed_beyond_the_limit,
        a_full_heap_is_a_broken_memory_limit,
        the_words_repeat_a_run_with_its_environment,
        only_arguments_are_taken_for_files,
    ];
    let linux_tests = named![
        the_memory_of_all_processes_is_added_up,
        memory_that_forks_share_counts_once,
        a_working_thread_is_not_idle,
        a_process_that_leaves_the_group_is_killed,
    ];
    for (name, test) in tests.iter().chain(linux_tests.iter().filter(|_| cfg!(target_os = "linux")))
    {
        println!("test {name}");
        test();
    }
}

fn hold(megabytes: u64, seconds: u64) {
    let memory = black_box(vec![1_u8; (megabytes * MB) as usize]);
    thread::sleep(Duration::from_secs(seconds));
    drop(memory);
}

fn spin() {
    while black_box(true) {}
}

/// A program that runs `line`, in which `$0` is this executable.
fn shell(line: &str) -> Program {
    Program::new("sh", ["-c".into(), line.into(), env::current_exe().unwrap().into_os_string()])
}

fn runner_with_input(input: &str) -> Runner {
    let runner = Runner::new().unwrap();
    fs::write(runner.input_path(), input).unwrap();
    runner
}

/// Runs `program` on the runner's own input.
fn run_with(runner: &mut Runner, program: &Program) -> Result<Outcome, Error> {
    runner.run(program, &runner.input_path(), Limits::of(program))
}

fn run(program: &Program) -> Outcome {
    run_with(&mut runner_with_input(""), program).unwrap()
}

fn run_for(milliseconds: u64, line: &str) -> Outcome {
    let mut program = shell(line);
    program.time_limit = Duration::from_millis(milliseconds);
    run(&program)
}

fn run_in(megabytes: u64, line: &str) -> Outcome {
    let mut program = shell(line);
    program.memory_limit = megabytes * MB;
    run(&program)
}

fn statuses_and_signals_are_reported() {
    assert_eq!(run(&shell("true")).ending, Ending::Exited(0));
    assert_eq!(run(&shell("exit 3")).ending, Ending::Exited(3));
    assert_eq!(run(&shell("kill -ABRT $$")).ending, Ending::Signal(6));
    assert_eq!(signal_name(6), Some("SIGABRT"));
}

fn a_missing_program_is_an_error() {
    let program = Program::new("./missing", ["argument"]);
    let error = run_with(&mut runner_with_input(""), &program).unwrap_err();
    assert!(error.to_string().starts_with("cannot start ./missing: No such file"), "{error}");
}

fn work_is_processor_time_and_sleep_is_idle_time() {
    let sleeper = run(&shell("sleep 0.5"));
    assert!(sleeper.wall_time >= Duration::from_millis(500), "{sleeper:?}");
    assert!(sleeper.processor_time < Duration::from_millis(100), "{sleeper:?}");
    assert!((Duration::from_millis(100)..=sleeper.wall_time).contains(&sleeper.idle_time));

    // The system kills the child after one second of work, and the shell then ends by itself.
    let worker = run(&shell("(ulimit -t 1; while :; do :; done); true"));
    assert_eq!(worker.ending, Ending::Exited(0));
    assert!((0.8..1.5).contains(&worker.processor_time.as_secs_f64()), "{worker:?}");
}

fn a_program_that_works_or_sleeps_too_long_is_stopped() {
    let worker = run_for(100, "while :; do :; done");
    assert_eq!(worker.ending, Ending::TimeLimit);
    assert!(worker.processor_time < Duration::from_secs(2), "{worker:?}");

    let sleeper = run_for(200, "sleep 1000");
    assert_eq!(sleeper.ending, Ending::TimeLimit);
    assert!((0.3..0.4).contains(&sleeper.idle_time.as_secs_f64()), "{sleeper:?}");
}

fn peak_memory_is_measured_and_limited() {
    // Each run of one runner is measured afresh.
    let program = shell(r#"read megabytes; exec "$0" --hold $megabytes 0"#);
    let mut runner = Runner::new().unwrap();
    for megabytes in [80, 20] {
        fs::write(runner.input_path(), format!("{megabytes}\n")).unwrap();
        let outcome = run_with(&mut runner, &program).unwrap();
        assert_eq!(outcome.ending, Ending::Exited(0));
        assert!((megabytes..megabytes + 20).contains(&(outcome.peak_memory / MB)), "{outcome:?}");
    }
    assert_eq!(run_in(30, r#""$0" --hold 40 0"#).ending, Ending::MemoryLimit);
}

fn the_memory_of_all_processes_is_added_up() {
    let outcome = run_in(60, r#""$0" --hold 40 1000 & "$0" --hold 40 1000"#);
    assert_eq!(outcome.ending, Ending::MemoryLimit);
    assert!(outcome.peak_memory > 60 * MB, "{outcome:?}");
}

fn a_working_thread_is_not_idle() {
    let outcome = run_for(400, r#"exec "$0" --spin-in-a-thread"#);
    assert_eq!(outcome.ending, Ending::TimeLimit);
    assert!(outcome.processor_time > Duration::from_millis(400), "{outcome:?}");
    assert!(outcome.idle_time < Duration::from_millis(200), "{outcome:?}");
}

fn output_is_limited_to_the_byte() {
    let ending = |line, output_bytes| {
        let program = shell(line);
        let mut limits = Limits::of(&program);
        limits.output_bytes = output_bytes;
        let mut runner = runner_with_input("12345");
        runner.run(&program, &runner.input_path(), limits).unwrap().ending
    };
    assert_eq!(ending("cat", 5), Ending::Exited(0));
    assert_eq!(ending("cat", 4), Ending::OutputLimit);
    assert_eq!(ending("yes", MB), Ending::OutputLimit);
    assert_eq!(ending("cat >&2", 0), Ending::Exited(0));
}

fn only_the_end_of_standard_error_is_kept() {
    let stderr = run(&shell("head -c 300000 /dev/zero >&2; echo last >&2; echo output")).stderr;
    assert_eq!(stderr.len(), 2048);
    assert!(stderr.ends_with(b"\0last\n"));
}

fn named_files_are_in_a_fresh_folder() {
    let mut program = shell("cat IN >> OUT; echo chatter");
    program.input_file = Some("IN".into());
    program.output_file = Some("OUT".into());
    let mut runner = runner_with_input("text");
    for _ in 0..2 {
        assert_eq!(run_with(&mut runner, &program).unwrap().stderr, b"chatter\n");
        assert_eq!(fs::read(runner.output_path()).unwrap(), b"text");
    }
}

fn a_process_that_leaves_the_group_is_killed() {
    let program = Program::new("bash", ["-c", "set -m; sleep 1000 & echo $!"]);
    let mut runner = runner_with_input("");
    assert_eq!(run_with(&mut runner, &program).unwrap().ending, Ending::Exited(0));
    let pid: u32 = fs::read_to_string(runner.output_path()).unwrap().trim().parse().unwrap();
    let probe = format!("kill -0 {pid}");
    let is_alive = Command::new("sh").args(["-c", &probe]).stderr(Stdio::null()).status().unwrap();
    assert!(!is_alive.success());
}

fn a_cancelled_runner_stops_at_once() {
    let program = shell("echo started; sleep 1000");
    let cancellation = Cancellation::default();
    let mut runner = runner_with_input("");
    cancellation.register(&runner);
    let output = runner.output_path();
    let started = Instant::now();
    thread::scope(|scope| {
        let run = scope.spawn(|| run_with(&mut runner, &program));
        while !run.is_finished() && fs::read(&output).unwrap_or_default().is_empty() {
            thread::sleep(Duration::from_millis(5));
        }
        assert!(!cancellation.is_cancelled());
        cancellation.cancel();
        assert!(matches!(run.join().unwrap(), Err(Error::Helper(_))));
    });
    assert!(started.elapsed() < program.time_limit);

    let mut late = runner_with_input("");
    cancellation.register(&late);
    assert!(matches!(run_with(&mut late, &program), Err(Error::Helper(_))));
}

fn the_folder_goes_with_the_runner() {
    let runner = runner_with_input("");
    let folder = runner.input_path().parent().unwrap().to_owned();
    drop(runner);
    assert!(!folder.exists());
}

fn overtime_tells_how_far_a_program_is_past_its_limit() {
    let program = shell("while :; do :; done");
    let mut limits = Limits::of(&program);
    limits.time = Duration::from_millis(50);
    limits.overtime = Duration::from_millis(250);
    let mut runner = runner_with_input("");
    let outcome = runner.run(&program, &runner.input_path(), limits).unwrap();
    assert_eq!(outcome.ending, Ending::TimeLimit);
    assert!(outcome.processor_time >= limits.time + limits.overtime);
}

fn a_program_cannot_change_the_input_through_its_named_file() {
    let mut runner = Runner::new().unwrap();
    let input = runner.scratch_folder().join("1.in");
    fs::write(&input, "text").unwrap();
    let mut program = shell("cat task.in; echo other > task.in");
    program.input_file = Some("task.in".into());
    runner.run(&program, &input, Limits::of(&program)).unwrap();
    assert_eq!(fs::read(runner.output_path()).unwrap(), b"text");
    assert_eq!(fs::read(input).unwrap(), b"text");
}

/// The output of a run of `program`, which must succeed.
fn output_of(program: &Program) -> String {
    let mut runner = runner_with_input("");
    let outcome = run_with(&mut runner, program).unwrap();
    assert_eq!(outcome.ending, Ending::Exited(0), "{outcome:?}");
    fs::read_to_string(runner.output_path()).unwrap()
}

/// Compiles and runs `source`. It is in C because Rust has no safe `fork`, and sizes its threads itself.
fn run_c_in(megabytes: u64, source: &str) -> Outcome {
    let mut runner = runner_with_input("");
    let binary = runner.scratch_folder().join("program");
    let file = binary.with_extension("c");
    fs::write(&file, source).unwrap();
    let compiled = Command::new("cc").arg("-pthread").arg(file).arg("-o").arg(&binary).status();
    assert!(compiled.unwrap().success());
    let mut program = Program::new(binary, [""; 0]);
    program.memory_limit = megabytes * MB;
    run_with(&mut runner, &program).unwrap()
}

fn memory_that_forks_share_counts_once() {
    let source = "
        #include <string.h>
        #include <sys/wait.h>
        #include <unistd.h>
        char table[60000000];
        int main(void) {
            memset(table, 1, sizeof table);
            fork();
            fork();
            sleep(1);
            while (wait(0) > 0) {}
        }";
    let outcome = run_c_in(100, source);
    assert_eq!(outcome.ending, Ending::Exited(0));
    assert!((60..80).contains(&(outcome.peak_memory / MB)), "{outcome:?}");

    // Once each has written to the table, each has a copy.
    let writing = source.replace("sleep(1);", "memset(table, 2, sizeof table); sleep(1000);");
    assert_eq!(run_c_in(100, &writing).ending, Ending::MemoryLimit);
}

fn the_stack_follows_the_memory_limit() {
    let mut program = shell("ulimit -s");
    program.memory_limit = 40 << 20;
    assert_eq!(output_of(&program), "40960\n");
}

fn a_huge_memory_limit_leaves_room_for_threads() {
    let source = "
        #include <pthread.h>
        void *work(void *nothing) { return nothing; }
        int main(void) {
            pthread_t thread;
            for (int i = 0; i < 200; i++)
                if (pthread_create(&thread, 0, work, 0)) return 1;
        }";
    for megabytes in [1_000_000, u64::MAX / MB] {
        assert_eq!(run_c_in(megabytes, source).ending, Ending::Exited(0));
    }
}

fn extra_memory_is_allowed_beyond_the_limit() {
    let mut program = shell(r#""$0" --hold 40 0"#);
    program.memory_limit = 10 * MB;
    for (extra, ending) in [(20, Ending::MemoryLimit), (60, Ending::Exited(0))] {
        program.extra_memory = extra * MB;
        assert_eq!(run(&program).ending, ending);
    }
}

fn a_full_heap_is_a_broken_memory_limit() {
    let ending = |line| {
        let mut program = shell(line);
        program.out_of_memory_message = Some("heap is full".into());
        run(&program).ending
    };
    assert_eq!(ending("echo the heap is full >&2; exit 3"), Ending::MemoryLimit);
    assert_eq!(ending("echo the heap is full >&2"), Ending::Exited(0));
    assert_eq!(ending("echo no such class >&2; exit 3"), Ending::Exited(3));
}

fn the_words_repeat_a_run_with_its_environment() {
    let mut program = shell(r#"echo "$GREETING" "$@""#).with_arguments(["c"]);
    program.environment.push(("GREETING".into(), "a=1 b".into()));
    assert_eq!(program.name(), "sh");
    assert_eq!(output_of(&program), "a=1 b c\n");
    let words = program.words();
    assert_eq!(output_of(&Program::new(&words[0], &words[1..])), "a=1 b c\n");
}

fn only_arguments_are_taken_for_files() {
    let file = ["Cargo.toml".into()];
    let mut program = shell("").with_command("echo", &file, &file);
    program.input_file = Some("IN".into());
    let absolute = env::current_dir().unwrap().join(&file[0]);
    assert_eq!(output_of(&program), format!("Cargo.toml {}\n", absolute.display()));
}
