//! Choosing an instruction set at run time.

use std::{env, fmt, str::FromStr, sync::OnceLock};

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
use crate::neon::Neon;
use crate::scalar::Scalar;
#[cfg(target_arch = "x86_64")]
use crate::{avx2::Avx2, avx512::Avx512};

const VARIABLE: &str = "CASEMILL_KERNEL";
const NAMES: [&str; 4] = ["scalar", "avx2", "avx512", "neon"];

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Backend);

/// What [`dispatch!`](crate::dispatch) matches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Backend {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon(Neon),
}

/// Why a kernel cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No kernel has this name.
    #[error("{VARIABLE} is {0:?}; the kernels are scalar, avx2, avx512 and neon")]
    Unknown(String),
    /// The processor lacks the kernel's instructions.
    #[error("{VARIABLE} asks for {0}, which this processor lacks; its best is {best}", best = Kernel::best())]
    Unsupported(String),
}

impl Kernel {
    /// The portable kernel, which works a word at a time.
    pub const SCALAR: Self = Self(Backend::Scalar(Scalar));

    /// Every kernel that this processor runs, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            Some(Backend::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Backend::Avx512),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Some(Backend::Neon(Neon)),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// The fastest kernel that this processor runs.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// The kernel that `CASEMILL_KERNEL` names, or else the best.
    pub fn from_env() -> Result<Self, Error> {
        match env::var_os(VARIABLE) {
            Some(name) if !name.is_empty() => name.to_string_lossy().parse(),
            _ => Ok(Self::best()),
        }
    }

    /// `scalar`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Scalar(_) => NAMES[0],
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => NAMES[1],
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => NAMES[2],
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Backend::Neon(_) => NAMES[3],
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn backend(self) -> Backend {
        self.0
    }
}

impl Default for Kernel {
    /// The kernel that `CASEMILL_KERNEL` names, or else the best. The variable is read only once, so
    /// this is cheap enough to call for every board. A value that cannot be honoured is ignored here;
    /// [`Kernel::from_env`] reports it.
    #[inline]
    fn default() -> Self {
        static CHOSEN: OnceLock<Kernel> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self::from_env().unwrap_or_else(|_| Self::best()))
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if !NAMES.contains(&name) {
            return Err(Error::Unknown(name.into()));
        }
        let found = Self::available().find(|kernel| kernel.name() == name);
        found.ok_or_else(|| Error::Unsupported(name.into()))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
