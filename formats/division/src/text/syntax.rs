//! The grammar, `KEYWORD (KEY=value ...) { body }`, without any knowledge of the keywords.

use crate::error::{Place, Result, quote};
use crate::form::TEXT_MAGIC;
use crate::scan::MAX_DEPTH;

pub(super) struct Item<'a> {
    pub place: Place,
    pub value: Value<'a>,
}

pub(super) enum Value<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Tuple(Vec<Item<'a>>),
    Construct(Box<Construct<'a>>),
}

pub(super) struct Construct<'a> {
    pub place: Place,
    /// The keyword, in upper case.
    pub keyword: String,
    /// Each specifier is a construct whose keyword is its key and whose body is its values.
    pub specifiers: Vec<Construct<'a>>,
    pub body: Vec<Item<'a>>,
}

impl<'a> Construct<'a> {
    fn new(place: Place, keyword: &str) -> Self {
        Self {
            place,
            keyword: keyword.to_ascii_uppercase(),
            specifiers: Vec::new(),
            body: Vec::new(),
        }
    }
}

impl Item<'_> {
    pub(super) fn describe(&self) -> String {
        match &self.value {
            Value::Word(text) | Value::Quoted(text) => quote(text),
            Value::Tuple(_) => "a tuple".into(),
            Value::Construct(construct) => quote(&construct.keyword),
        }
    }
}

pub(crate) fn has_magic(text: &str) -> bool {
    Lexer { rest: text, line: 1 }.magic()
}

pub(super) fn parse(text: &str) -> Result<Vec<Item<'_>>> {
    let mut lexer = Lexer { rest: text, line: 1 };
    if !lexer.magic() {
        return Err(lexer.place().error("other text", TEXT_MAGIC));
    }
    lexer.items(None, 0)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(char),
    End,
}

const MARKS: &str = "(){}=;,|";

#[derive(Clone, Copy)]
struct Lexer<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lexer<'a> {
    fn place(&self) -> Place {
        Place::Line(self.line)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("//") {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || self.place().error("a comment that never ends", "*/");
                self.take(comment.find("*/").ok_or_else(unclosed)? + 4);
            } else {
                return Ok(());
            }
        }
    }

    fn next(&mut self) -> Result<(Place, Token<'a>)> {
        self.skip_blanks()?;
        let (place, rest) = (self.place(), self.rest);
        let token = match rest.chars().next() {
            None => Token::End,
            Some('"') => {
                let unclosed = || place.error("a name that never ends", "a closing quote");
                let length = rest[1..].find('"').ok_or_else(unclosed)?;
                Token::Quoted(&self.take(length + 2)[1..length + 1])
            }
            Some(mark) if MARKS.contains(mark) => {
                self.take(1);
                Token::Mark(mark)
            }
            Some(_) => {
                let end = rest.char_indices().find(|&(at, letter)| {
                    letter.is_whitespace()
                        || letter == '"'
                        || MARKS.contains(letter)
                        || rest[at..].starts_with("//")
                        || rest[at..].starts_with("/*")
                });
                Token::Word(self.take(end.map_or(rest.len(), |end| end.0)))
            }
        };
        Ok((place, token))
    }

    /// Consumes `mark` if it comes next, and says whether it did.
    fn eat(&mut self, mark: char) -> Result<bool> {
        self.skip_blanks()?;
        let found = self.rest.starts_with(mark);
        self.take(usize::from(found));
        Ok(found)
    }

    fn magic(&mut self) -> bool {
        matches!(self.next(), Ok((_, Token::Word(word))) if word.eq_ignore_ascii_case(TEXT_MAGIC))
    }

    /// Reads items up to the closing bracket in `open`, which also says where that bracket was
    /// opened. Without `open`, it reads to the end of the file.
    fn items(&mut self, open: Option<(char, Place)>, depth: usize) -> Result<Vec<Item<'a>>> {
        if depth > MAX_DEPTH {
            let expected = format!("at most {MAX_DEPTH} levels");
            return Err(self.place().error("brackets nested too deeply", expected));
        }
        let mut items = Vec::new();
        loop {
            let (place, token) = self.next()?;
            let value = match token {
                Token::End if open.is_none() => return Ok(items),
                Token::Mark(mark) if open.is_some_and(|open| open.0 == mark) => return Ok(items),
                Token::Mark(';' | ',' | '|') => continue,
                Token::Mark('=') => Value::Word("="),
                Token::Mark(mark @ ('{' | '(')) => self.tuple(mark, place, depth)?,
                Token::Quoted(text) => Value::Quoted(text),
                Token::Word(word) if word.parse::<f32>().is_ok() => Value::Word(word),
                Token::Word(word) => self.word(word, place, depth)?,
                Token::Mark(_) | Token::End => return Err(unexpected(place, token, open)),
            };
            items.push(Item { place, value });
        }
    }

    fn tuple(&mut self, mark: char, place: Place, depth: usize) -> Result<Value<'a>> {
        let close = if mark == '{' { '}' } else { ')' };
        Ok(Value::Tuple(self.items(Some((close, place)), depth + 1)?))
    }

    /// A word is a keyword if a bracket follows.
    fn word(&mut self, word: &'a str, place: Place, depth: usize) -> Result<Value<'a>> {
        self.skip_blanks()?;
        if !self.rest.starts_with(['(', '{']) {
            return Ok(Value::Word(word));
        }
        let mut construct = Construct::new(place, word);
        if self.eat('(')? {
            construct.specifiers = self.specifiers(place, depth)?;
        }
        if self.eat('{')? {
            construct.body = self.items(Some(('}', place)), depth + 1)?;
        }
        Ok(Value::Construct(Box::new(construct)))
    }

    /// Commas separate both specifiers and values, so values run until the next `KEY=` or
    /// semicolon.
    fn specifiers(&mut self, opened: Place, depth: usize) -> Result<Vec<Construct<'a>>> {
        let mut specifiers: Vec<Construct> = Vec::new();
        let mut takes_values = false;
        loop {
            let (place, token) = self.next()?;
            let value = match token {
                Token::Mark(')') => return Ok(specifiers),
                Token::Mark(',' | '|') => continue,
                Token::Mark(';') => {
                    takes_values = false;
                    continue;
                }
                Token::Word(word) if self.eat('=')? || !takes_values => {
                    specifiers.push(Construct::new(place, word));
                    takes_values = true;
                    continue;
                }
                Token::Word(word) => Value::Word(word),
                Token::Quoted(text) => Value::Quoted(text),
                Token::Mark(mark @ ('{' | '(')) => self.tuple(mark, place, depth)?,
                _ => return Err(unexpected(place, token, Some((')', opened)))),
            };
            if !takes_values {
                specifiers.push(Construct::new(place, ""));
            }
            if let Some(specifier) = specifiers.last_mut() {
                specifier.body.push(Item { place, value });
            }
        }
    }
}

fn unexpected(place: Place, token: Token, open: Option<(char, Place)>) -> crate::Error {
    let found = match token {
        Token::Mark(mark) => format!("'{mark}'"),
        Token::Word(text) | Token::Quoted(text) => quote(text),
        Token::End => "the end of the file".into(),
    };
    match open {
        Some((close, opened)) => place.error(found, format!("'{close}' for what {opened} opens")),
        None => place.error(found, "a keyword"),
    }
}

impl<'a> Construct<'a> {
    /// The values of the body, with each tuple replaced by its elements.
    pub(super) fn values(&self) -> Vec<&Item<'a>> {
        flatten(&self.body)
    }

    pub(super) fn reals<const N: usize>(&self) -> Result<[f32; N]> {
        reals(&self.body)?.try_into().map_err(|reals: Vec<f32>| {
            self.place
                .error(format!("{} number(s) in {}", reals.len(), self.keyword), N.to_string())
        })
    }
}

pub(super) fn flatten<'i, 'a>(items: &'i [Item<'a>]) -> Vec<&'i Item<'a>> {
    let mut flat = Vec::new();
    for item in items {
        match &item.value {
            Value::Tuple(inner) => flat.extend(flatten(inner)),
            _ => flat.push(item),
        }
    }
    flat
}

pub(super) fn reals(items: &[Item]) -> Result<Vec<f32>> {
    let real = |item: &Item| {
        let value = if let Value::Word(word) = item.value { word.parse().ok() } else { None };
        let finite = value.filter(|value: &f32| value.is_finite());
        finite.ok_or_else(|| item.place.error(item.describe(), "a finite number"))
    };
    flatten(items).into_iter().map(real).collect()
}

pub(super) fn integer(item: &Item) -> Result<u64> {
    let value = if let Value::Word(word) = item.value { word.parse().ok() } else { None };
    value.ok_or_else(|| item.place.error(item.describe(), "a whole number, 0 or more"))
}
