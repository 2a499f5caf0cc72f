use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What random numbers are for. Each use has its own stream, so that none disturbs another.
pub(crate) enum Purpose {
    Values = 16,
    Losses,
    Failures,
    Sample,
    Slots,
    Keys,
}

pub(crate) fn random_stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(purpose as u64);
    rng
}
