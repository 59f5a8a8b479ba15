//! Splits a shell's line into its simple commands. Unlike a parser, it takes any text, since a hook
//! sees PowerShell and half-valid lines too, and must still find the commands in them.

use std::{iter::Peekable, mem::take, str::Chars};

#[derive(Default)]
pub struct Command {
    /// Without their quotes.
    pub words: Vec<String>,
    /// The files that its output is redirected to.
    pub outputs: Vec<String>,
}

/// What the word that is being read is for.
#[derive(Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Output,
    Ignored,
    HereDocumentEnd,
}

/// The state within one pair of brackets or backticks, or outside all of them.
#[derive(Default)]
struct Level {
    command: Command,
    word: Option<String>,
    role: Role,
    in_quotes: bool,
    closer: Option<char>,
}

struct Splitter<'a> {
    chars: Peekable<Chars<'a>>,
    level: Level,
    outer: Vec<Level>,
    /// The words that end the here-documents which start on the next line.
    here_documents: Vec<String>,
    commands: Vec<Command>,
}

pub fn split(line: &str) -> Vec<Command> {
    let mut splitter = Splitter {
        chars: line.chars().peekable(),
        level: Level::default(),
        outer: Vec::new(),
        here_documents: Vec::new(),
        commands: Vec::new(),
    };
    while let Some(c) = splitter.chars.next() {
        splitter.read(c);
    }
    while !splitter.outer.is_empty() {
        splitter.close();
    }
    splitter.end_command();
    splitter.commands
}

impl Splitter<'_> {
    fn read(&mut self, c: char) {
        match c {
            '\\' => {
                let escaped = self.chars.next().filter(|next| *next != '\n');
                escaped.into_iter().for_each(|next| self.word().push(next));
            }
            '"' => {
                self.word();
                self.level.in_quotes ^= true;
            }
            '$' if self.chars.next_if_eq(&'(').is_some() => self.open(')'),
            '`' if self.level.closer != Some('`') => self.open('`'),
            _ if self.level.in_quotes => self.word().push(c),
            _ if self.level.closer == Some(c) => self.close(),
            '(' => self.open(')'),
            '\'' => {
                let quoted = self.up_to('\'');
                self.word().push_str(&quoted);
            }
            '#' if self.level.word.is_none() => {
                self.up_to('\n');
                self.read('\n');
            }
            '\n' => {
                self.end_command();
                self.skip_here_documents();
            }
            '>' | '<' => self.redirect(c),
            '&' if self.chars.peek() == Some(&'>') => self.end_word(),
            ';' | '|' | '&' | ')' => self.end_command(),
            _ if c.is_whitespace() => self.end_word(),
            _ => self.word().push(c),
        }
    }

    fn word(&mut self) -> &mut String {
        self.level.word.get_or_insert_default()
    }

    fn up_to(&mut self, end: char) -> String {
        self.chars.by_ref().take_while(|c| *c != end).collect()
    }

    fn redirect(&mut self, sign: char) {
        // The digit in `2>` names a stream.
        self.level
            .word
            .take_if(|word| word.chars().all(|c| c.is_ascii_digit()));
        self.end_word();
        let mut operator = String::from(sign);
        while let Some(next) = self.chars.next_if(|next| "<>&|-".contains(*next)) {
            operator.push(next);
        }
        self.level.role = match operator.as_str() {
            ">" | ">>" | ">|" => Role::Output,
            "<<" | "<<-" => Role::HereDocumentEnd,
            ">&-" | "<&-" => Role::Argument,
            _ => Role::Ignored,
        };
    }

    fn skip_here_documents(&mut self) {
        for end in take(&mut self.here_documents) {
            while self.chars.peek().is_some() && self.up_to('\n').trim() != end {}
        }
    }

    fn open(&mut self, closer: char) {
        self.outer.push(take(&mut self.level));
        self.level.closer = Some(closer);
    }

    fn close(&mut self) {
        self.end_command();
        self.level = self.outer.pop().unwrap_or_default();
    }

    fn end_word(&mut self) {
        let Some(word) = self.level.word.take() else {
            return;
        };
        match take(&mut self.level.role) {
            Role::Argument => self.level.command.words.push(word),
            Role::Output => self.level.command.outputs.push(word),
            Role::HereDocumentEnd => self.here_documents.push(word),
            Role::Ignored => {}
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.level.role = Role::Argument;
        let command = take(&mut self.level.command);
        if !command.words.is_empty() || !command.outputs.is_empty() {
            self.commands.push(command);
        }
    }
}
