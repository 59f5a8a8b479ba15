//! GELU as a polynomial, for layers whose inputs are rounded to 8 bits anyway. It needs no exponential.

use pulp::{Arch, Simd, WithSimd};

/// Beyond this the normal distribution counts as 0 or 1.
const EDGE: f32 = 3.75;
/// A minimax fit of the normal distribution, less a half, by the odd powers from 13 down to 1.
const COEFFICIENTS: [f32; 7] = [
    3.244_433e-8,
    -2.055_671e-6,
    5.634_663e-5,
    -8.890_927e-4,
    9.107_986e-3,
    -6.525_218e-2,
    0.398_331_4,
];

pub fn rough_gelu(row: &mut [f32]) {
    Arch::new().dispatch(Gelu(row));
}

struct Gelu<'a>(&'a mut [f32]);

impl WithSimd for Gelu<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for value in self.0 {
            let within = value.clamp(-EDGE, EDGE);
            let mut sum = 0.0_f32;
            for coefficient in COEFFICIENTS {
                sum = sum.mul_add(within * within, coefficient);
            }
            *value = value.max(-EDGE) * sum.mul_add(within, 0.5);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_close_to_the_exact_one_everywhere() {
        let inputs = Vec::from_iter((-3_000..3_000).map(|step| step as f32 / 100.0));
        let (mut rough, mut exact) = (inputs.clone(), inputs.clone());
        rough_gelu(&mut rough);
        crate::nn::gelu(&mut exact);
        for ((input, rough), exact) in inputs.iter().zip(rough).zip(exact) {
            assert!(
                (rough - exact).abs() < 3e-4 * exact.abs().max(1.0),
                "{input}"
            );
        }
    }
}
