//! The program's processes: what they use together, and ending them all.
//!
//! On Linux the helper inherits orphans and `/proc` shows every descendant, whatever its group.
//! Elsewhere only the program's process group is ended, and use is known only after the run.

use std::{
    collections::HashSet,
    fs, io, mem,
    os::unix::{fs::DirEntryExt, process::ExitStatusExt},
    process::ExitStatus,
    thread,
    time::Duration,
};

use rustix::{
    param::{clock_ticks_per_second, page_size},
    process::{Pid, Signal, getpid, kill_process, kill_process_group},
};

/// The unit of `ru_maxrss`.
const RSS_BYTES: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// How many times, a millisecond apart, processes are killed before they are given up on.
const KILL_ATTEMPTS: u32 = 5000;

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) time: Duration,
    pub(super) memory: u64,
}

#[derive(Default)]
pub(super) struct Family {
    leader: Option<Pid>,
    status: Option<ExitStatus>,
    /// Of the processes that were waited for.
    reaped: Usage,
    /// Processes that need no second look. The inode tells one from a later one with its number.
    strangers: HashSet<(i32, u64)>,
}

/// A line of `/proc/PID/stat`.
struct Process {
    parent: i32,
    is_working: bool,
    usage: Usage,
}

impl Process {
    fn read(pid: i32) -> Option<Self> {
        let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name before the last bracket may hold any bytes.
        let fields = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = fields.split_whitespace().collect();
        // By their numbers in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        let usage = Usage {
            time: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            memory: field(24)? * page_size() as u64,
        };
        let is_working =
            matches!(fields[0], "R" | "D") || (field(20)? > 1 && has_working_thread(pid));
        Some(Self { parent: field(4)? as i32, is_working, usage })
    }
}

/// A program may leave its work to a thread, as Java does, while its first one sleeps.
fn has_working_thread(pid: i32) -> bool {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().any(|thread| {
        let line = fs::read(thread.path().join("stat")).unwrap_or_default();
        line.rsplit(|&byte| byte == b')').next().is_some_and(|fields| fields.starts_with(b" R"))
    })
}

impl Family {
    pub(super) fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(getpid()))?;
        Ok(Self::default())
    }

    /// Begins a run. `leader` has a process group of its own.
    pub(super) fn adopt(&mut self, leader: Pid) {
        (self.leader, self.status, self.reaped) = (Some(leader), None, Usage::default());
    }

    /// Whether the program's first process has ended.
    pub(super) fn has_ended(&mut self) -> bool {
        self.reap();
        self.status.is_some()
    }

    /// The time so far and the memory now, and whether any process wants the processor.
    pub(super) fn look(&mut self) -> (Usage, bool) {
        let (mut total, mut is_working) = (Usage { memory: 0, ..self.reaped }, false);
        for (_, process) in self.members() {
            total.time += process.usage.time;
            total.memory += process.usage.memory;
            is_working |= process.is_working;
        }
        (total, is_working)
    }

    /// Kills whatever is left. Returns how the first process ended, all time, and the highest peak.
    pub(super) fn end(&mut self) -> (Option<ExitStatus>, Usage) {
        for _ in 0..KILL_ATTEMPTS {
            // The one failure is that there is nobody to kill.
            let _ = self.leader.map(|leader| kill_process_group(leader, Signal::KILL));
            if !self.reap() {
                break;
            }
            for pid in self.members().into_iter().filter_map(|(pid, _)| Pid::from_raw(pid)) {
                let _ = kill_process(pid, Signal::KILL);
            }
            thread::sleep(Duration::from_millis(1));
        }
        (self.status, self.reaped)
    }

    /// Waits for the children that have ended. Returns whether others are left.
    #[allow(unsafe_code)]
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: a zeroed `rusage` is valid, and the call writes only to the two places given.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.reaped.time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.reaped.memory = self.reaped.memory.max(usage.ru_maxrss as u64 * RSS_BYTES);
            if Pid::from_raw(pid) == self.leader {
                self.status = Some(ExitStatus::from_raw(status));
            }
        }
    }

    /// The helper's descendants.
    fn members(&mut self) -> Vec<(i32, Process)> {
        let helper = getpid().as_raw_pid();
        let listed = fs::read_dir("/proc").into_iter().flatten().flatten();
        let listed = listed
            .filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())));
        let (known, new): (HashSet<_>, _) =
            listed.filter(|&(pid, _)| pid != helper).partition(|id| self.strangers.contains(id));
        self.strangers = known;
        let mut unplaced: Vec<_> =
            new.into_iter().filter_map(|id| Some((id, Process::read(id.0)?))).collect();

        // A process is what its parent is. One whose parent has just gone waits for the next look.
        let mut others: HashSet<_> = self.strangers.iter().map(|id| id.0).chain([0]).collect();
        let (mut ours, mut members) = (HashSet::from([helper]), Vec::new());
        loop {
            let has_place = |(_, process): &mut (_, Process)| {
                ours.contains(&process.parent) || others.contains(&process.parent)
            };
            let placed: Vec<_> = unplaced.extract_if(.., has_place).collect();
            if placed.is_empty() {
                return members;
            }
            for (id, process) in placed {
                if ours.contains(&process.parent) {
                    ours.insert(id.0);
                    members.push((id.0, process));
                } else {
                    others.insert(id.0);
                    self.strangers.insert(id);
                }
            }
        }
    }
}
