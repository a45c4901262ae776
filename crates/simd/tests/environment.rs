//! `CASEMILL_KERNEL` decides the kernel of code that is given none.
// Other processors have one kernel, so there is nothing to choose.
#![cfg(target_arch = "x86_64")]

use std::{env, process::Command};

use casemill_simd::Kernel;

/// Marks a run of this test as a child of itself, which only prints its default kernel.
const IS_CHILD: &str = "CASEMILL_TEST_PRINT_KERNEL";

/// The variable is read once in a process, so each value needs a process of its own.
#[test]
fn the_default_kernel_is_the_one_that_the_variable_names() {
    if env::var_os(IS_CHILD).is_some() {
        return println!("[{}]", Kernel::default());
    }
    let named = Kernel::available().map(|kernel| (kernel.name(), kernel));
    for (value, kernel) in named.chain([("", Kernel::best()), ("mmx", Kernel::best())]) {
        let mut child = Command::new(env::current_exe().unwrap());
        child.arg("--nocapture").env(IS_CHILD, "1").env("CASEMILL_KERNEL", value);
        let printed = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(printed.contains(&format!("[{kernel}]")), "{value:?}: {printed}");
    }
}
