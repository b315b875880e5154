//! Finds the phrases: runs of tokens that repeat often enough to pay for a `#define`.
//!
//! Each round writes the text as cheaply as the phrases so far allow, drops those that no longer
//! pay, and adds the repeats that would save most.

use crate::order::sort;
use std::collections::HashSet;

/// How many names have one letter.
pub const SHORT_NAMES: usize = 52;
/// The bytes of `#define`, two spaces and CRLF.
const DEFINITION: isize = 11;
const LONGEST_REPEAT: usize = 32;

/// The number of a token or a phrase. The phrases are numbered after all the tokens.
pub type Symbol = usize;

#[derive(Clone, Copy)]
pub struct Token {
    /// Nothing for a name that is yet to be chosen.
    pub length: Option<usize>,
    pub is_word: bool,
    /// It must stay out of the `#define`s.
    pub is_pinned: bool,
}

pub struct Grammar {
    pub text: Vec<Symbol>,
    pub phrases: Vec<Vec<Symbol>>,
    /// How often each symbol is written.
    pub counts: Vec<usize>,
}

/// What each symbol costs to write.
struct Prices<'a> {
    tokens: &'a [Token],
    lengths: Vec<usize>,
    /// The count of the rarest name that has one letter.
    threshold: usize,
}

pub fn find(tokens: &[Token], text: &[Symbol], rounds: usize) -> Grammar {
    // Each phrase in full, and how often it was last written.
    let mut phrases: Vec<(Vec<Symbol>, usize)> = Vec::new();
    let mut counts = vec![0; tokens.len()];
    text.iter().for_each(|&token| counts[token] += 1);
    for round in 0.. {
        let mut seen = HashSet::new();
        phrases.retain(|phrase| seen.insert(phrase.0.clone()));
        sort(&mut phrases, |phrase| phrase.0.len() as isize);
        counts.truncate(tokens.len());
        counts.extend(phrases.iter().map(|phrase| phrase.1));
        let grammar = parse(&Prices::new(tokens, &counts), text, &phrases);
        let prices = Prices::new(tokens, &grammar.counts);
        let gains = prices.gains(&grammar);
        if round >= rounds && gains.iter().all(|&gain| gain > 0) {
            return grammar;
        }

        let in_full = |symbol: &Symbol| match symbol.checked_sub(tokens.len()) {
            Some(phrase) => phrases[phrase].0.clone(),
            None => vec![*symbol],
        };
        let repeats = if round < rounds { best_repeats(&prices, &grammar) } else { Vec::new() };
        let new =
            repeats.iter().map(|(run, count)| (run.iter().flat_map(in_full).collect(), *count));
        let kept = (0..phrases.len()).filter(|&phrase| gains[phrase] > 0);
        let kept =
            kept.map(|phrase| (phrases[phrase].0.clone(), grammar.counts[tokens.len() + phrase]));
        phrases = kept.chain(new).collect();
        counts = grammar.counts;
    }
    unreachable!("each extra round drops a phrase, so the loop ends")
}

impl<'a> Prices<'a> {
    fn new(tokens: &'a [Token], counts: &[usize]) -> Self {
        let fixed = |symbol: Symbol| tokens.get(symbol).and_then(|token| token.length);
        let mut names: Vec<_> =
            (0..counts.len()).filter(|&symbol| fixed(symbol).is_none()).collect();
        sort(&mut names, |&symbol| -(counts[symbol] as isize));
        let mut lengths: Vec<_> =
            (0..counts.len()).map(|symbol| fixed(symbol).unwrap_or(2)).collect();
        names.iter().take(SHORT_NAMES).for_each(|&symbol| lengths[symbol] = 1);
        let threshold = names.get(SHORT_NAMES - 1).map_or(0, |&symbol| counts[symbol]);
        Prices { tokens, lengths, threshold }
    }

    fn is_word(&self, symbol: Symbol) -> bool {
        self.tokens.get(symbol).is_none_or(|token| token.is_word)
    }

    fn of(&self, run: &[Symbol]) -> isize {
        let spaces = run.windows(2).filter(|pair| self.is_word(pair[0]) && self.is_word(pair[1]));
        (run.iter().map(|&symbol| self.lengths[symbol]).sum::<usize>() + spaces.count()) as isize
    }

    /// The extra spaces needed when a name replaces `run` between these neighbours.
    fn spaces(&self, run: &[Symbol], before: Option<&Symbol>, after: Option<&Symbol>) -> isize {
        let space = |neighbour: Option<&Symbol>, edge: Symbol| {
            isize::from(neighbour.is_some_and(|&other| self.is_word(other)) && !self.is_word(edge))
        };
        space(before, run[0]) + space(after, run[run.len() - 1])
    }

    /// What a `#define` for `run` saves. Its name costs two letters at each use, or one letter and
    /// the lengthening of the rarest one-letter name.
    fn gain(&self, run: &[Symbol], uses: usize, spaces: isize) -> isize {
        let names = (uses + 1) + (uses + 1).min(self.threshold);
        (uses as isize - 1) * self.of(run) - names as isize - spaces - DEFINITION
    }

    fn gains(&self, grammar: &Grammar) -> Vec<isize> {
        let first = self.tokens.len();
        let mut spaces = vec![0; grammar.phrases.len()];
        for run in grammar.used_runs(first) {
            for (at, phrase) in run.iter().enumerate().filter(|(_, symbol)| **symbol >= first) {
                let body = &grammar.phrases[phrase - first];
                spaces[phrase - first] += self.spaces(body, run[..at].last(), run.get(at + 1));
            }
        }
        let gain = |phrase: usize| {
            self.gain(&grammar.phrases[phrase], grammar.counts[first + phrase], spaces[phrase])
        };
        (0..grammar.phrases.len()).map(gain).collect()
    }
}

impl Grammar {
    fn used_runs(&self, first_phrase: Symbol) -> impl Iterator<Item = &Vec<Symbol>> {
        let used =
            self.phrases.iter().zip(&self.counts[first_phrase..]).filter(|(_, count)| **count > 0);
        [&self.text].into_iter().chain(used.map(|(phrase, _)| phrase))
    }
}

#[derive(Default)]
struct TrieNode {
    /// In the order of their tokens.
    children: Vec<(Symbol, usize)>,
    phrase: Option<Symbol>,
}

/// The phrases must be in order of length, so that each is made only of earlier ones.
fn parse(prices: &Prices, text: &[Symbol], phrases: &[(Vec<Symbol>, usize)]) -> Grammar {
    let first = prices.tokens.len();
    let (mut trie, mut bodies) = (vec![TrieNode::default()], Vec::new());
    for (symbol, (phrase, _)) in (first..).zip(phrases) {
        bodies.push(cheapest(prices, &trie, phrase));
        let mut node = 0;
        for &token in phrase {
            node = match trie[node].children.binary_search_by_key(&token, |child| child.0) {
                Ok(found) => trie[node].children[found].1,
                Err(place) => {
                    let child = trie.len();
                    trie[node].children.insert(place, (token, child));
                    trie.push(TrieNode::default());
                    child
                }
            };
        }
        trie[node].phrase = Some(symbol);
    }
    let text = cheapest(prices, &trie, text);
    let mut counts = vec![0; first + phrases.len()];
    text.iter().for_each(|&symbol| counts[symbol] += 1);
    for (phrase, body) in bodies.iter().enumerate().rev() {
        if counts[first + phrase] > 0 {
            body.iter().for_each(|&symbol| counts[symbol] += 1);
        }
    }
    Grammar { text, phrases: bodies, counts }
}

fn cheapest(prices: &Prices, trie: &[TrieNode], text: &[Symbol]) -> Vec<Symbol> {
    // For each position, and whether a word comes before it: the cost of the rest, its first
    // symbol, and where that ends.
    let mut best = vec![[(0, 0, 0); 2]; text.len() + 1];
    for start in (0..text.len()).rev() {
        let mut here = [(usize::MAX, 0, 0); 2];
        let mut offer = |symbol: Symbol, end: usize| {
            let is_word = usize::from(prices.is_word(symbol));
            let cost = prices.lengths[symbol] + best[end][is_word].0;
            for (choice, cost) in here.iter_mut().zip([cost, cost + is_word]) {
                if cost <= choice.0 {
                    *choice = (cost, symbol, end);
                }
            }
        };
        offer(text[start], start + 1);
        let mut node = &trie[0];
        for (end, token) in (start + 1..).zip(&text[start..]) {
            let Ok(found) = node.children.binary_search_by_key(token, |child| child.0) else {
                break;
            };
            node = &trie[node.children[found].1];
            node.phrase.into_iter().for_each(|phrase| offer(phrase, end));
        }
        best[start] = here;
    }
    let (mut symbols, mut position, mut follows_word) = (Vec::new(), 0, false);
    while position < text.len() {
        let (_, symbol, end) = best[position][usize::from(follows_word)];
        symbols.push(symbol);
        (position, follows_word) = (end, prices.is_word(symbol));
    }
    symbols
}

/// The repeats that save most and do not compete for the same text, and how often each occurs.
fn best_repeats(prices: &Prices, grammar: &Grammar) -> Vec<(Vec<Symbol>, usize)> {
    // All the runs in one list, with how far a repeat may reach from each position.
    let (mut text, mut reach) = (Vec::new(), Vec::new());
    for run in grammar.used_runs(prices.tokens.len()) {
        let is_pinned =
            |symbol: &Symbol| prices.tokens.get(*symbol).is_some_and(|token| token.is_pinned);
        for part in run.split_inclusive(is_pinned) {
            let free = part.len() - usize::from(part.last().is_some_and(is_pinned));
            text.extend(part);
            reach.extend((0..part.len()).map(|at| (free - at).min(LONGEST_REPEAT)));
        }
    }
    let mut taken = vec![false; text.len()];
    let gain_at = |starts: &[usize], length: usize, taken: &[bool]| {
        let (run, mut usable, mut spaces) = (&text[starts[0]..][..length], Vec::new(), 0);
        for &start in starts {
            let overlaps = usable.last().is_some_and(|last| start < last + length);
            if !overlaps && !taken[start..start + length].contains(&true) {
                spaces += prices.spaces(run, text[..start].last(), text.get(start + length));
                usable.push(start);
            }
        }
        (prices.gain(run, usable.len(), spaces), usable)
    };

    let mut candidates = Vec::new();
    let mut groups = vec![((0..text.len()).collect::<Vec<_>>(), 0)];
    while let Some((mut starts, length)) = groups.pop() {
        if length > 0
            && let (gain @ 1.., _) = gain_at(&starts, length, &taken)
        {
            candidates.push((gain, starts.clone(), length));
        }
        starts.retain(|&start| reach[start] > length);
        sort(&mut starts, |&start| text[start + length] as isize);
        let longer = starts.chunk_by(|first, second| text[first + length] == text[second + length]);
        groups.extend(
            longer.filter(|group| group.len() > 1).map(|group| (group.to_vec(), length + 1)),
        );
    }
    sort(&mut candidates, |candidate| -candidate.0);

    let floor = candidates.first().map_or(0, |best| best.0 / 2 - 4).max(0);
    let mut chosen = Vec::new();
    for (hoped, starts, length) in
        candidates.into_iter().take_while(|candidate| candidate.0 > floor)
    {
        let (gain, usable) = gain_at(&starts, length, &taken);
        if gain > floor && gain * 4 >= hoped * 3 {
            usable.iter().for_each(|&start| taken[start..start + length].fill(true));
            chosen.push((text[starts[0]..][..length].to_vec(), usable.len()));
        }
    }
    chosen
}
