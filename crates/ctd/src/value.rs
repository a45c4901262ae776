//! The values of the language: integers of any size, exact fractions, and strings of bytes.
//!
//! Nearly all integers fit in 64 bits, and are then always a [`Value::Small`]. A float is held as the exact
//! fraction that its digits say, so `0.1 + 0.2 == 0.3` holds, and no verdict depends on rounding.

use std::{
    cmp::Ordering,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    sync::{Arc, LazyLock},
};

use casemill_io::clip;
use dashu_int::{IBig, UBig, ops::BitTest};
use dashu_ratio::RBig;
use foldhash::fast::RandomState;

use crate::{
    limits::{FLOAT_DIGITS, NUMBER_BITS, NUMBER_DIGITS},
    syntax::Operator,
};

/// A longer number is shown by its size only, since finding its digits would take long.
const SHOWN_BITS: usize = 200;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Small(i64),
    /// An integer that does not fit in 64 bits.
    Big(Arc<IBig>),
    Float(Arc<RBig>),
    String(Arc<Vec<u8>>),
}

impl From<IBig> for Value {
    fn from(integer: IBig) -> Self {
        i64::try_from(&integer).map_or_else(|_| Self::Big(integer.into()), Self::Small)
    }
}

impl From<RBig> for Value {
    fn from(fraction: RBig) -> Self {
        Self::Float(fraction.into())
    }
}

impl Value {
    /// The integer with these decimal `digits`, of which there must be at least one.
    pub(crate) fn integer(is_negative: bool, digits: &[u8]) -> Self {
        let magnitude = IBig::from(natural(digits));
        if is_negative { -magnitude } else { magnitude }.into()
    }

    /// The float `whole.decimals × 10^exponent`, or the limit that it is past.
    pub(crate) fn float(
        is_negative: bool,
        whole: &[u8],
        decimals: &[u8],
        exponent: i64,
    ) -> Result<Self, String> {
        let decimals =
            &decimals[..decimals.iter().rposition(|&digit| digit != b'0').map_or(0, |at| at + 1)];
        let digits = [b"0", whole, decimals].concat();
        if digits.iter().skip_while(|&&digit| digit == b'0').count() > FLOAT_DIGITS {
            return Err(format!(
                "this float is past the limit of {FLOAT_DIGITS} significant digits"
            ));
        }
        let magnitude = IBig::from(natural(&digits));
        if magnitude.is_zero() {
            return Ok(RBig::ZERO.into());
        }
        let numerator = if is_negative { -magnitude } else { magnitude };
        let exponent = exponent.saturating_sub(decimals.len() as i64);
        if exponent.unsigned_abs() > NUMBER_DIGITS as u64 {
            return Err(too_large());
        }
        let scale = UBig::from(10_u8).pow(exponent.unsigned_abs() as usize);
        let value = Self::from(match exponent {
            0.. => RBig::from(numerator * scale),
            _ => RBig::from_parts(numerator, scale),
        });
        if value.bits() > NUMBER_BITS { Err(too_large()) } else { Ok(value) }
    }

    /// What messages call its type.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Small(_) | Self::Big(_) => "an integer",
            Self::Float(_) => "a float",
            Self::String(_) => "a string",
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Its size in memory, which bounds the cost of working with it.
    pub(crate) fn bits(&self) -> usize {
        match self {
            Self::Small(value) => (i64::BITS - value.unsigned_abs().leading_zeros()) as usize,
            Self::Big(value) => value.bit_len(),
            Self::Float(value) => value.numerator().bit_len().max(value.denominator().bit_len()),
            Self::String(bytes) => 8 * bytes.len(),
        }
    }

    /// A number, rounded. It is infinite or zero if it is past the range of an `f64`.
    pub(crate) fn approximate(&self) -> f64 {
        match self {
            Self::Small(value) => *value as f64,
            Self::Big(value) => value.to_f64().value(),
            Self::Float(value) => value.to_f64().value(),
            Self::String(_) => f64::NAN,
        }
    }

    pub(crate) fn to_integer(&self) -> Option<IBig> {
        match self {
            Self::Small(value) => Some((*value).into()),
            Self::Big(value) => Some(IBig::clone(value)),
            _ => None,
        }
    }

    /// A number as a float.
    pub(crate) fn to_float(&self) -> Self {
        self.to_fraction().map_or_else(|| self.clone(), Self::from)
    }

    pub(crate) fn to_fraction(&self) -> Option<RBig> {
        match self {
            Self::Float(value) => Some(RBig::clone(value)),
            _ => self.to_integer().map(RBig::from),
        }
    }

    /// The order of two numbers or of two strings, and `None` for one of each.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Big(big), Self::Small(_)) => IBig::cmp(big, &IBig::ZERO),
            (Self::Small(_), Self::Big(big)) => IBig::ZERO.cmp(big),
            (Self::Float(a), Self::Float(b)) => a.cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => self.to_fraction()?.cmp(&other.to_fraction()?),
        })
    }

    /// `self operator other`, or why it has no value. The result is a float if either operand is.
    pub(crate) fn apply(&self, operator: Operator, other: &Self) -> Result<Self, String> {
        let misfit = || {
            let (left, right) = (self.type_name(), other.type_name());
            format!("`{}` cannot be applied to {left} and {right}", operator.symbol())
        };
        if matches!(operator, Operator::Divide | Operator::Remainder) && *other == Self::Small(0) {
            return Err("this divides by zero".into());
        }
        let result: Self = match (operator, self.to_integer(), other.to_integer()) {
            (Operator::Power, _, Some(exponent)) => self.power(&exponent)?.ok_or_else(misfit)?,
            (Operator::Add, Some(a), Some(b)) => (a + b).into(),
            (Operator::Subtract, Some(a), Some(b)) => (a - b).into(),
            (Operator::Multiply, Some(a), Some(b)) => (a * b).into(),
            // Both round towards zero, as in C.
            (Operator::Divide, Some(a), Some(b)) => (a / b).into(),
            (Operator::Remainder, Some(a), Some(b)) => (a % b).into(),
            _ => match (operator, self.to_fraction(), other.to_fraction()) {
                (Operator::Add, Some(a), Some(b)) => (a + b).into(),
                (Operator::Subtract, Some(a), Some(b)) => (a - b).into(),
                (Operator::Multiply, Some(a), Some(b)) => (a * b).into(),
                (Operator::Divide, Some(a), Some(b)) => (a / b).into(),
                _ => return Err(misfit()),
            },
        };
        if result.bits() > NUMBER_BITS { Err(too_large()) } else { Ok(result) }
    }

    /// It is `None` for a string.
    fn power(&self, exponent: &IBig) -> Result<Option<Self>, String> {
        let Ok(exponent) = u64::try_from(exponent) else {
            return Err(format!(
                "the exponent is {}, expected 0 to 2^64 - 1",
                Self::from(exponent.clone())
            ));
        };
        // The powers of 0, 1 and -1 repeat. Any other base gains a bit or more with each multiplication, so
        // a result that is far too large is refused before it is computed.
        let exponent = match self.bits() as u64 {
            0 | 1 if exponent > 2 => 2 - exponent % 2,
            bits if bits.saturating_sub(1).saturating_mul(exponent) > NUMBER_BITS as u64 => {
                return Err(too_large());
            }
            _ => exponent,
        };
        Ok(match self {
            Self::Float(base) => Some(base.pow(exponent as _).into()),
            _ => self.to_integer().map(|base| base.pow(exponent as usize).into()),
        })
    }
}

fn natural(digits: &[u8]) -> UBig {
    str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).expect("these are digits")
}

pub(crate) fn too_large() -> String {
    format!("this number is past the limit of {NUMBER_BITS} bits, or about 2.5 million digits")
}

/// As in the language, `1` equals `1.0`. A string equals no number.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a == b,
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(if let Self::Small(value) = *self { value as u64 } else { self.digest() });
    }
}

impl Value {
    /// 64 bits that equal values share. It is apart from the hasher, which can then stay in registers.
    fn digest(&self) -> u64 {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        match self {
            Self::Small(value) => *value as u64,
            Self::Big(value) => HASHER.hash_one(value),
            Self::Float(value) if value.is_int() => Self::from(value.numerator().clone()).digest(),
            Self::Float(value) => HASHER.hash_one((value.numerator(), value.denominator())),
            Self::String(bytes) => HASHER.hash_one(bytes),
        }
    }
}

/// For a message. A long value is clipped, and a float is rounded to 17 digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = |f: &mut fmt::Formatter<'_>, numerator: &IBig, denominator_bits: usize| {
            let sign = if *numerator < IBig::ZERO { "-" } else { "" };
            let bits = numerator.bit_len() as f64 - denominator_bits as f64;
            write!(f, "about {sign}10^{:.0}", bits * std::f64::consts::LOG10_2)
        };
        match self {
            Self::Small(value) => value.fmt(f),
            Self::Big(value) if self.bits() <= SHOWN_BITS => value.fmt(f),
            Self::Big(value) => about(f, value, 1),
            Self::Float(value) => match self.approximate() {
                rounded if rounded.is_normal() || value.is_zero() => write!(f, "{rounded:?}"),
                _ => about(f, value.numerator(), value.denominator().bit_len()),
            },
            Self::String(bytes) => write!(f, "{:?}", clip(bytes)),
        }
    }
}
