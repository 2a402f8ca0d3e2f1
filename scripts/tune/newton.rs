//! One step of Newton's method towards the most likely weights.

/// The slope and the curvature of a log-likelihood, summed over observations.
#[derive(Clone)]
pub struct Newton {
    slope: Vec<f64>,
    curvature: Vec<Vec<f64>>,
}

impl Newton {
    /// Starts from the belief that each weight lies within about `spread` of a guess. `offsets` says how far
    /// from their guesses they are now.
    pub fn new(offsets: &[f32], spread: f64) -> Self {
        let (count, pull) = (offsets.len(), spread.powi(-2));
        let mut curvature = vec![vec![0.0; count]; count];
        (0..count).for_each(|place| curvature[place][place] = pull);
        Self { slope: offsets.iter().map(|&offset| -pull * f64::from(offset)).collect(), curvature }
    }

    /// Adds a count that was `observed` where the weights `expected` another. `slopes` says how the logarithm
    /// of the expected count grows with each weight.
    pub fn add(&mut self, slopes: &[f32], observed: f32, expected: f32) {
        for (place, &slope) in slopes.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
            self.slope[place] += f64::from(slope * (observed - expected));
            for (entry, &other) in self.curvature[place].iter_mut().zip(slopes) {
                *entry += f64::from(expected * slope * other);
            }
        }
    }

    /// What to add to each weight. The curvature is positive definite, so elimination needs no pivoting.
    pub fn step(self) -> Vec<f32> {
        let Self { mut slope, mut curvature } = self;
        for place in 0..slope.len() {
            let pivot = curvature[place].clone();
            for row in (0..slope.len()).filter(|&row| row != place) {
                let factor = curvature[row][place] / pivot[place];
                curvature[row].iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= factor * above);
                slope[row] -= factor * slope[place];
            }
        }
        (0..slope.len()).map(|place| (slope[place] / curvature[place][place]) as f32).collect()
    }
}
