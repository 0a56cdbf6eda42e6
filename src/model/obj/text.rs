//! The statements of OBJ and MTL files.

use crate::model::Parsed;
use std::borrow::Cow;

/// Calls `statement` with the line number, the keyword and the rest of each statement.
pub fn each_statement(
    bytes: &[u8],
    mut statement: impl FnMut(usize, &str, &str) -> Parsed<()>,
) -> Parsed<()> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        return Err("is UTF-16; save it as UTF-8".to_owned());
    }
    let bytes = crate::file::without_bom(bytes);
    let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines = (1..).zip(bytes.split(|&byte| byte == ending).map(|line| decode(line.trim_ascii())));
    while let Some((number, mut line)) = lines.next() {
        while line.ends_with('\\') && !line.starts_with('#') {
            let line = line.to_mut();
            line.pop();
            line.extend([" ".into(), lines.next().unwrap_or_default().1]);
        }
        let (keyword, rest) = first_word(&line);
        statement(number, keyword, rest).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Ok(())
}

/// The formats name no encoding, and what is not UTF-8 is nearly always Latin-1.
fn decode(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| line.iter().copied().map(char::from).collect(), Cow::Borrowed)
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_ascii()))
}

/// The words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#').next().unwrap_or_default().split_ascii_whitespace()
}

/// Up to `N` finite numbers, padded with zeros, and how many there are.
pub fn numbers<const N: usize>(text: &str, least: usize) -> Parsed<([f64; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (number, word) in numbers.iter_mut().zip(words(text)) {
        let parsed = word.parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        *number = parsed.ok_or_else(|| format!("`{word:.40}` is not a finite number"))?;
        count += 1;
    }
    if count < least {
        Err(format!("has {count} of the {least} numbers that it needs"))
    } else {
        Ok((numbers, count))
    }
}
