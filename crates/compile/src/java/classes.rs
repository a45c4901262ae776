//! Finding the classes of a Java source. Its file's name tells nothing, since a judge renames it.

use regex_lite::Regex;

/// One token of Java. Comments and literals are tokens too, so that the words in them are passed over.
const TOKEN: &str = r#"(?xs)
    //[^\r\n]* | /\*.*?\*/
  | """(?:\\.|[^\\])*?""" | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
  | (?:[\w$]|[^\x00-\x7f])+
  | \S"#;

#[derive(Debug, Default, PartialEq, Eq)]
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
        // The class whose heading is being read, and whether `public` has come before it.
        let mut heading = None;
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
                ["}", ..] => {
                    scopes.pop();
                    is_public &= !scopes.is_empty();
                }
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
