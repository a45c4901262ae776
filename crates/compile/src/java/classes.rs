//! Finding the classes of a Java source. Its file's name tells nothing, since a judge renames it.

use std::path::PathBuf;

use regex_lite::Regex;

/// One token of Java. Comments and literals are tokens too, so that the words in them are passed over.
const TOKEN: &str = r#"(?xs)
    //[^\r\n]* | /\*.*?\*/
  | """(?:\\.|[^\\])*?""" | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
  | (?:[\w$]|[^\x00-\x7f])+
  | \S"#;

pub(crate) struct Classes {
    /// The public class, after which the file must be named.
    pub(crate) public: Option<String>,
    /// The class with the method `main`, with its package, as `java` wants it.
    pub(crate) main: Option<String>,
    /// Whether that `main` is static and has a parameter. Only newer versions of Java start any other.
    pub(crate) has_classic_main: bool,
    /// The folder of its package, such as `a/b`, in which `javac` looks for it.
    pub(crate) package_folder: PathBuf,
}

/// A method named `main`.
struct MainMethod<'a> {
    /// The classes around it, the outermost first.
    classes: Vec<&'a str>,
    is_classic: bool,
}

impl Classes {
    pub(crate) fn of(source: &str) -> Self {
        let token = Regex::new(TOKEN).expect("the pattern is right");
        let is_comment = |token: &str| token.starts_with("//") || token.starts_with("/*");
        let tokens = token.find_iter(source).map(|token| token.as_str());
        let tokens: Vec<_> = tokens.filter(|token| !is_comment(token)).collect();

        let mut package = String::new();
        let mut public = None;
        let mut main_methods = Vec::new();
        // For each open brace, the class whose body it begins, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        // The class whose heading is being read.
        let mut heading = None;
        // Whether `public` has been seen outside all classes. The next class is then the public one.
        let mut is_public = false;
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ref rest @ ..] => {
                    package = rest.iter().copied().take_while(|&token| token != ";").collect();
                    package.push('.');
                }
                ["public", ..] if scopes.is_empty() => is_public = true,
                ["class" | "interface" | "enum" | "record", name, ..]
                    if name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') =>
                {
                    heading = Some(name);
                    if is_public && scopes.is_empty() {
                        public.get_or_insert(name);
                    }
                }
                ["{", ..] => scopes.push(heading.take()),
                ["}", ..] => drop(scopes.pop()),
                ["void", "main", "(", next, ..] if !scopes.is_empty() => {
                    let is_classic = next != ")" && ends_in_static_modifiers(&tokens[..index]);
                    let classes = scopes.iter().copied().collect::<Option<_>>();
                    main_methods.extend(classes.map(|classes| MainMethod { classes, is_classic }));
                }
                _ => {}
            }
        }

        // A pasted library class may have a `main` of its own, so the likeliest one is chosen.
        let main = main_methods.iter().min_by_key(|MainMethod { classes, is_classic }| {
            (!is_classic, Some(classes[0]) != public, classes[0] != "Main", classes.len())
        });
        Self {
            public: public.map(String::from),
            main: main.map(|main| format!("{package}{}", main.classes.join("$"))),
            has_classic_main: main.is_some_and(|main| main.is_classic),
            package_folder: folder_of(&package),
        }
    }
}

/// Whether `static` is among the modifiers of the declaration that `tokens` lead up to.
fn ends_in_static_modifiers(tokens: &[&str]) -> bool {
    let mut modifiers = tokens.iter().rev().take_while(|token| !matches!(**token, ";" | "{" | "}"));
    modifiers.any(|&token| token == "static")
}

/// The folder of `package`. A malformed name has none, since it might lead out of the folder of copies.
fn folder_of(package: &str) -> PathBuf {
    let is_well_formed = package.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    if is_well_formed { package.split_terminator('.').collect() } else { PathBuf::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_a_folder_below_the_current_one() {
        for (source, folder) in [("package a.b;", "a/b"), ("", ""), ("package /a/../b;", "")] {
            assert_eq!(Classes::of(source).package_folder, PathBuf::from(folder), "{source}");
        }
    }

    #[test]
    fn the_public_class_and_the_one_with_main_are_found() {
        for (source, public, main) in [
            ("public final class A { MAIN }", Some("A"), Some("A")),
            ("class A { public class B {} } class C { MAIN }", None, Some("C")),
            ("package a . b;\r\nimport x.*; public class A<T> { MAIN }", Some("A"), Some("a.b.A")),
            ("class Tree { MAIN } public class A { MAIN }", Some("A"), Some("A")),
            ("class Tree { MAIN } class Main { MAIN }", None, Some("Main")),
            ("public class A { static class B { MAIN } }", Some("A"), Some("A$B")),
            ("public class A {} class Bài { MAIN }", Some("A"), Some("Bài")),
            ("// public class X {\n/* public class Y { */ class A { MAIN }", None, Some("A")),
            (r#"class A { char c = '"', d = '{'; String s = "\"{ //"; MAIN }"#, None, Some("A")),
            ("class A { String s = \"\"\"\n \" { \"\"\"; MAIN }", None, Some("A")),
            ("@Uses({X.class}) public class A { Object o = A.class; MAIN }", Some("A"), Some("A")),
            ("class A { int record; MAIN }", None, Some("A")),
            ("class B { void main() {} } class A { MAIN }", None, Some("A")),
            ("class Main { static int n; void main(int n) {} } class A { MAIN }", None, Some("A")),
            ("public class B { static void main() {} } class A { MAIN }", Some("B"), Some("A")),
            ("class A { void main() {} }", None, Some("A")),
            ("} } MAIN package", None, None),
        ] {
            let classes =
                Classes::of(&source.replace("MAIN", "public static void main(String[] a) {}"));
            assert_eq!(
                (classes.public.as_deref(), classes.main.as_deref()),
                (public, main),
                "{source}"
            );
        }
    }
}
