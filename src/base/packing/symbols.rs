//! An adaptive entropy coder for bytes: range asymmetric numeral systems (rANS), after Duda.

/// The probabilities of all symbols add up to 2 to this power.
const PROBABILITY_BITS: u32 = 15;
const TOTAL: u32 = 1 << PROBABILITY_BITS;
/// The state is kept at or above this, by moving 16 bits at a time.
const LOWEST_STATE: u32 = 1 << 16;
const SYMBOLS: usize = 256;
/// The first guess counts for so many symbols.
const GUESS_WEIGHT: f32 = 200.0;
const MAX_SYMBOLS_BETWEEN_UPDATES: u32 = 4096;

/// How often each symbol has come in one context.
pub struct Frequencies {
    /// They start from a guess.
    counts: [f32; SYMBOLS],
    seen: u32,
    next_update: u32,
    /// Where each symbol's share of the total begins, as of the last update.
    starts: [u32; SYMBOLS + 1],
    /// The symbol at the start of each 256th of the total, from which a decoder searches on.
    guesses: [u8; SYMBOLS],
}

impl Frequencies {
    /// Before any symbol has come, each is taken to be as likely as `guess` says, in any unit.
    pub fn guessed(guess: impl Fn(usize) -> f32) -> Frequencies {
        let scale = GUESS_WEIGHT / (0..SYMBOLS).map(&guess).sum::<f32>();
        let counts = std::array::from_fn(|symbol| guess(symbol) * scale);
        let mut frequencies =
            Frequencies { counts, seen: 0, next_update: 0, starts: [0; SYMBOLS + 1], guesses: [0; SYMBOLS] };
        frequencies.update();
        frequencies
    }

    /// The symbol's share of the total: its start and its size.
    fn share(&self, symbol: u8) -> (u32, u32) {
        let start = self.starts[usize::from(symbol)];
        (start, self.starts[usize::from(symbol) + 1] - start)
    }

    fn symbol_from(&self, mut symbol: u8, slot: u32) -> u8 {
        while self.starts[usize::from(symbol) + 1] <= slot {
            symbol += 1;
        }
        symbol
    }

    #[inline]
    fn count(&mut self, symbol: u8) {
        self.counts[usize::from(symbol)] += 1.0;
        self.seen += 1;
        if self.seen == self.next_update {
            self.update();
        }
    }

    fn update(&mut self) {
        // Each symbol has one slot in any case, and the last takes what rounding has left.
        let scale = (TOTAL - SYMBOLS as u32) as f32 / self.counts.iter().sum::<f32>();
        let mut sum = 0.0;
        for symbol in 1..SYMBOLS {
            sum += self.counts[symbol - 1];
            self.starts[symbol] = (sum * scale) as u32 + symbol as u32;
        }
        self.starts[SYMBOLS] = TOTAL;
        let mut symbol = 0;
        for part in 0..SYMBOLS {
            symbol = self.symbol_from(symbol, part as u32 * TOTAL / SYMBOLS as u32);
            self.guesses[part] = symbol;
        }
        self.next_update += (self.seen / 2).clamp(16, MAX_SYMBOLS_BETWEEN_UPDATES);
    }
}

pub trait Coder {
    /// Writes `symbol`, or reads it, and then counts it.
    fn code(&mut self, frequencies: &mut Frequencies, symbol: &mut u8);
}

/// It keeps each symbol's share until the end, since rANS encodes from the last symbol to the first.
#[derive(Default)]
pub struct Encoder(Vec<(u32, u32)>);

impl Coder for Encoder {
    fn code(&mut self, frequencies: &mut Frequencies, symbol: &mut u8) {
        self.0.push(frequencies.share(*symbol));
        frequencies.count(*symbol);
    }
}

impl Encoder {
    /// The coded symbols, and then `tail` as it is.
    pub fn finish(self, tail: &[u8]) -> Vec<u8> {
        let (mut state, mut words) = (LOWEST_STATE, Vec::new());
        for (start, size) in self.0.into_iter().rev() {
            if state >> (u32::BITS - PROBABILITY_BITS) >= size {
                words.push(state as u16);
                state >>= 16;
            }
            state = ((state / size) << PROBABILITY_BITS) + state % size + start;
        }
        words.extend([state as u16, (state >> 16) as u16]);
        let length = (words.len() as u32 * 2).to_le_bytes();
        let coded = words.into_iter().rev().flat_map(u16::to_le_bytes);
        length.into_iter().chain(coded).chain(tail.iter().copied()).collect()
    }
}

/// It trusts its input, which only the build makes.
#[cfg(any(test, web_module))]
pub struct Decoder<'a> {
    state: u32,
    words: std::slice::Iter<'a, [u8; 2]>,
}

#[cfg(any(test, web_module))]
impl Decoder<'_> {
    /// Also returns the tail.
    pub fn new(packed: &[u8]) -> (Decoder<'_>, &[u8]) {
        let (length, rest) = packed.split_first_chunk().expect("an encoder has written the length");
        let (coded, tail) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let mut decoder = Decoder { state: 0, words: coded.as_chunks().0.iter() };
        decoder.take_word();
        decoder.take_word();
        (decoder, tail)
    }

    fn take_word(&mut self) {
        let word = self.words.next().expect("an encoder has written all the symbols");
        self.state = self.state << 16 | u32::from(u16::from_le_bytes(*word));
    }
}

#[cfg(any(test, web_module))]
impl Coder for Decoder<'_> {
    #[inline]
    fn code(&mut self, frequencies: &mut Frequencies, symbol: &mut u8) {
        let slot = self.state % TOTAL;
        *symbol =
            frequencies.symbol_from(frequencies.guesses[(slot * SYMBOLS as u32 / TOTAL) as usize], slot);
        let (start, size) = frequencies.share(*symbol);
        self.state = size * (self.state >> PROBABILITY_BITS) + slot - start;
        if self.state < LOWEST_STATE {
            self.take_word();
        }
        frequencies.count(*symbol);
    }
}
