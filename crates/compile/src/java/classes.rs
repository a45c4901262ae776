//! Finding the classes of a Java source. Its file's name tells nothing, since a judge renames it.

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
}

impl Classes {
    pub(crate) fn of(source: &str) -> Self {
        let token = Regex::new(TOKEN).expect("the pattern is right");
        let is_comment = |token: &str| token.starts_with("//") || token.starts_with("/*");
        let tokens = token.find_iter(source).map(|token| token.as_str());
        let tokens: Vec<_> = tokens.filter(|token| !is_comment(token)).collect();

        let mut package = String::new();
        let mut public = None;
        let mut with_main = Vec::new();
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
                ["void", "main", "(", ..] if !scopes.is_empty() => {
                    with_main.extend(scopes.iter().copied().collect::<Option<Vec<_>>>());
                }
                _ => {}
            }
        }

        // A pasted library class may have a `main` of its own, so the likeliest one is chosen.
        let rank = |path: &&Vec<&str>| (Some(path[0]) != public, path[0] != "Main", path.len());
        let main = with_main.iter().min_by_key(rank).map(|path| package + &path.join("$"));
        Self { public: public.map(String::from), main }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
