//! Splitting text into lines. A line ends in a line feed, a carriage return, or both.

#[inline]
fn ends_line(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
}

/// How many lines end in `text`.
#[inline]
pub fn count_line_ends(text: &str) -> usize {
    (0..text.len())
        .filter(|&at| ends_line(text.as_bytes(), at))
        .count()
}

/// The lines that are not blank, numbered from 1, without their ends.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = Some(text);
    let lines = std::iter::from_fn(move || {
        let text = rest?;
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
            return rest.take();
        };
        let last = if ends_line(text.as_bytes(), end) {
            end
        } else {
            end + 1
        };
        rest = Some(&text[last + 1..]);
        Some(&text[..end])
    });
    (1..)
        .zip(lines)
        .filter(|(_, line)| first_visible(line).is_some())
}

/// The first byte after any blanks.
#[inline]
fn first_visible(line: &str) -> Option<u8> {
    line.bytes()
        .next()
        .filter(u8::is_ascii_graphic)
        .or_else(|| line.trim_start().bytes().next())
}

/// [`lines`] without those that start with `#`.
pub fn uncommented_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text).filter(|(_, line)| first_visible(line) != Some(b'#'))
}
