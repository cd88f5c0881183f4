//! A move's score and time, which are the first line of its comment: `+3.5 0.041s`, `0.041s` or `score +3.5`.

use crate::record::tree::PlayedMove;

pub fn timing_text(played: &PlayedMove) -> Option<String> {
    let seconds = played.time().map(|time| time.as_secs_f64());
    match (played.score, seconds) {
        (Some(score), Some(seconds)) => Some(format!("{score:+} {seconds:.3}s")),
        (None, Some(seconds)) => Some(format!("{seconds:.3}s")),
        (Some(score), None) => Some(format!("score {score:+}")),
        (None, None) => None,
    }
}

/// Moves such a line from `comment` into `played`.
pub fn take_timing(played: &mut PlayedMove, comment: &mut String) {
    let (first_line, rest) = comment.split_once('\n').unwrap_or((comment, ""));
    let mut timed = PlayedMove::unchosen(played.mv);
    for word in first_line.splitn(2, ' ') {
        match word.strip_suffix('s') {
            Some(seconds) => {
                timed.micros = seconds.parse().ok().map(|seconds: f64| (seconds * 1e6).round() as u64)
            }
            None => timed.score = word.parse().ok().filter(|score: &f64| score.is_finite()),
        }
    }
    // Anything but the very form that is written is somebody's own comment.
    if timing_text(&timed).as_deref() == Some(first_line) {
        *played = timed;
        *comment = rest.into();
    }
}
