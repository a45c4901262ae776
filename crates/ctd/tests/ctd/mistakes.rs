//! The place and the words of each mistake in a description.

use crate::support::mistake;

#[test]
fn mistakes_of_syntax() {
    let word = "is no command, and a variable's name has only lower-case letters and digits";
    for (description, expected) in [
        ("SPACE\n  NEWLNE", &*format!("2:3: `NEWLNE` {word}")),
        ("INT(1, max_n)", &format!("1:8: `max_n` {word}")),
        ("INT(1, maxN)", &format!("1:8: `maxN` {word}")),
        ("SPACE;", "1:6: ';' means nothing here"),
        ("STRING(\"é\") “", "1:13: '“' means nothing here"),
        ("STRING(\"a)", "1:8: this string has no closing `\"`"),
        (r#"STRING("\400")"#, r"1:9: an escape goes up to `\377`"),
        ("space", "1:1: expected a command, found `space`"),
        ("INT(1)", "1:6: expected `,`, found `)`"),
        ("INT(1, 2\n\n", "1:9: expected `)`, found the end of the description"),
        ("INT(1, )", "1:8: expected a value, found `)`"),
        ("INT(1, 2, 3)", "1:11: expected a variable, found `3`"),
        ("FLOAT(1, 2, x, y)", "1:16: expected `FIXED` or `SCIENTIFIC`, found `y`"),
        ("SET(a == 1)", "1:7: expected `=`, found `==`"),
        ("SPACE\r\nREP(2)\r\nSPACE", "2:1: this `REP` has no `END`"),
        ("SPACE END", "1:7: this `END` belongs to no block"),
        ("REP(2) ELSE END", "1:8: expected `END`, found `ELSE`"),
        ("REP(2, IF(ISEOF) END) END", "1:8: expected a command, found `IF`"),
        ("ASSERT(1)", "1:8: expected a test such as `a == b`, but this is a value"),
        ("ASSERT(1 < 2 < 3)", "1:8: expected a value, but this is a test"),
    ] {
        assert_eq!(mistake(description, ""), expected, "{description}");
    }
}

#[test]
fn mistakes_of_values() {
    let float =
        "expected an integer, but this is a float; write a power of ten as in 10^9, not 1e9";
    for (description, expected) in [
        ("INT(1, n)", "1:8: n has no value here"),
        ("SET(a[1] = 1) INT(1, a[1, 2])", "1:22: a[1, 2] has no value here"),
        ("SET(n = 1) UNSET(n) INT(1, n)", "1:28: n has no value here"),
        ("INT(1, 1e9)", &format!("1:8: {float}")),
        ("REP(2.0) END", &format!("1:5: {float}")),
        ("INT(0, 9, x) SET(y = 1 / (x - 1))", "1:22: this divides by zero"),
        ("SET(x = 1 % 0)", "1:9: this divides by zero"),
        ("SET(x = 1 / 0.0)", "1:9: this divides by zero"),
        ("SET(x = 1.5 % 2)", "1:9: `%` cannot be applied to a float and an integer"),
        ("SET(x = 2^0.5)", "1:9: `^` cannot be applied to an integer and a float"),
        ("SET(x = 2^-1)", "1:9: the exponent is -1, expected 0 to 2^64 - 1"),
        (r#"SET(x = "a" + "b")"#, "1:9: `+` cannot be applied to a string and a string"),
        (r#"ASSERT("1" == 1)"#, "1:8: a string cannot be compared with an integer"),
        (r#"FLOAT("0", 1)"#, "1:7: expected a number, but this is a string"),
        ("STRING(1)", "1:8: expected a string, but this is an integer"),
        ("FLOATP(0, 1, -1, 1)", "1:14: a number of decimals cannot be negative"),
    ] {
        assert_eq!(mistake(description, "1"), expected, "{description}");
    }
}

/// Nothing is stored in such an array, but the other implementations would refuse the description.
#[test]
fn an_index_is_checked_even_if_its_array_is_never_used() {
    for command in ["INT(0,9,", "FLOAT(0,9,", r#"REGEX("1","#] {
        let expected = format!("1:{}: i has no value here", command.len() + 3);
        assert_eq!(mistake(&format!("{command}a[i])"), "1"), expected);
    }
    assert_eq!(mistake("SET(a[i] = 1)", ""), "1:7: i has no value here");
    let list = "REPI(i, 9, SPACE) INT(0, 9, a[1 / (i - 4)]) END";
    assert_eq!(mistake(list, "1 2 3 4 5 6 7 8 9"), "1:31: this divides by zero");
}
