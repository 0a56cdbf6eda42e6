//! Decides when the next picture is drawn, and how coarsely.

use std::time::{Duration, Instant};

const SHORTEST_FRAME: Duration = Duration::from_micros(16_667);
/// Moving pictures that take longer than this lose resolution.
const BUDGET: Duration = Duration::from_millis(40);
/// How long after the last move the exact picture is drawn.
const REST: Duration = Duration::from_millis(150);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const COARSEST: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Exact,
    Coarse,
    /// Out of date by a change that more are likely to follow.
    Moved,
    /// Out of date by a single change.
    Edited,
}

pub struct Pace {
    /// Whether time has been seen to change the picture.
    pub animated: bool,
    shown: Shown,
    changed: Instant,
    drawn: Instant,
    /// What the sides of a moving picture are divided by.
    divisor: u32,
    /// By how much the latest run of slow frames has passed the budget.
    debt: Duration,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self {
            animated: false,
            shown: Shown::Edited,
            changed: now,
            drawn: now,
            divisor: 1,
            debt: Duration::ZERO,
        }
    }

    pub fn moved(&mut self, now: Instant) {
        (self.shown, self.changed) = (Shown::Moved, now);
    }

    pub fn edited(&mut self, now: Instant) {
        (self.shown, self.changed) = (Shown::Edited, now);
    }

    /// Whether nothing but time can have changed since the last picture, and that was exact.
    pub fn is_exact(&self) -> bool {
        self.shown == Shown::Exact
    }

    /// When the next picture is due, and its divisor.
    pub fn next(&self, playing: bool) -> Option<(Instant, u32)> {
        let soon = self.drawn + SHORTEST_FRAME;
        match self.shown {
            _ if playing && self.animated => Some((soon, self.divisor)),
            Shown::Moved => Some((soon, self.divisor)),
            Shown::Edited => Some((soon, 1)),
            Shown::Coarse => Some((self.changed + REST, 1)),
            // A scene that plays without moving is looked at less and less often.
            Shown::Exact => playing.then(|| (soon + (self.drawn - self.changed).min(LONGEST_WAIT), 1)),
        }
    }

    pub fn drew(&mut self, start: Instant, divisor: u32, cost: Duration) {
        (self.shown, self.drawn) = (if divisor == 1 { Shown::Exact } else { Shown::Coarse }, start);
        if cost <= BUDGET {
            // Assuming that all the cost is in pixels, so that a finer step is never regretted.
            let fits = |finer: &u32| cost * divisor.pow(2) <= BUDGET * finer.pow(2);
            (self.divisor, self.debt) = ((1..divisor).find(fits).unwrap_or(divisor), Duration::ZERO);
        } else if divisor == self.divisor {
            self.debt += cost - BUDGET;
            if self.debt > BUDGET {
                (self.divisor, self.debt) = ((divisor + 1).min(COARSEST), Duration::ZERO);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heavy_scene_is_coarse_only_while_it_moves() {
        let now = Instant::now();
        let mut pace = Pace::new(now);
        let mut divisors = |milliseconds: u64| {
            [(); 4].map(|()| {
                pace.moved(now);
                let (_, divisor) = pace.next(false).unwrap();
                pace.drew(now, divisor, Duration::from_millis(milliseconds) / divisor.pow(2));
                (divisor, pace.next(false).map(|(_, at_rest)| at_rest))
            })
        };
        assert_eq!(divisors(30), [(1, None); 4]);
        assert_eq!(divisors(350), [(1, None), (2, Some(1)), (3, Some(1)), (3, Some(1))]);
        assert_eq!(divisors(30), [(3, Some(1)), (1, None), (1, None), (1, None)]);
    }
}
