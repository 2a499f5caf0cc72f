//! One delivery ratio for a link that was measured on several channels.

use std::collections::{BTreeMap, BTreeSet};

use super::measurements::{LinkQuality, MAX_MEASUREMENTS, Measurements};

/// No radio standard has this many.
const MAX_CHANNELS: usize = 1000;

/// The ratios measured on one channel of a link.
#[derive(Clone, Copy, Default)]
struct Samples {
    sum: f64,
    count: f64,
}

/// A sender and a receiver, and a channel if the measurement names one.
type Key = ([u32; 2], Option<u16>);

/// The measurements by link and channel. Those with no channel count for every one.
#[derive(Default)]
pub(super) struct ByChannel(BTreeMap<Key, Samples>);

impl ByChannel {
    /// Adds a measurement, and says whether it repeats an earlier one's link and channel.
    pub fn add(
        &mut self,
        ends: [u32; 2],
        channel: Option<u16>,
        ratio: f64,
    ) -> Result<bool, String> {
        if self.0.len() > MAX_MEASUREMENTS {
            return Err(format!(
                "it measures over {MAX_MEASUREMENTS} channels of links, the limit"
            ));
        }
        let samples = self.0.entry((ends, channel)).or_default();
        (samples.sum, samples.count) = (samples.sum + ratio, samples.count + 1.0);
        Ok(samples.count > 1.0)
    }

    /// Lists the channels that the measurements name.
    pub fn channels(&self) -> BTreeSet<u16> {
        self.0.keys().filter_map(|key| key.1).collect()
    }

    /// Says whether any frame of this direction arrives on this channel.
    pub fn has(&self, ends: [u32; 2], channel: u16) -> bool {
        [Some(channel), None]
            .iter()
            .any(|&on| self.0.get(&(ends, on)).is_some_and(|on| on.sum > 0.0))
    }

    /// Gives each link the mean of its ratios on `count` channels. Frames hop over all the channels,
    /// so one on which nothing was heard counts as 0.
    ///
    /// A link's ratio on one channel is the mean of its measurements there. If `omits_silence`, a
    /// burst that was not heard left no measurement. The sum is then divided by the number of bursts
    /// that the sender sent, which is taken to be the most that any one receiver heard.
    pub fn average(
        &self,
        count: usize,
        omits_silence: bool,
        mut add: impl FnMut([u32; 2], f64) -> Result<(), String>,
    ) -> Result<(), String> {
        let named = Vec::from_iter(self.channels());
        let count = count.max(named.len()).max(1);
        if count > MAX_CHANNELS {
            return Err(format!("it has more than {MAX_CHANNELS} channels, the limit"));
        }
        let all: Vec<_> = self.0.iter().collect();
        let on_each_channel = |link: &[(&Key, &Samples)]| {
            let mut channels = vec![Samples::default(); count];
            for (key, samples) in link {
                let own = key.1.and_then(|channel| named.binary_search(&channel).ok());
                for on in &mut channels[own.map_or(0..count, |own| own..own + 1)] {
                    (on.sum, on.count) = (on.sum + samples.sum, on.count + samples.count);
                }
            }
            channels
        };
        for sender in all.chunk_by(|a, b| a.0.0[0] == b.0.0[0]) {
            let links = || sender.chunk_by(|a, b| a.0.0 == b.0.0);
            let mut bursts = vec![1f64; count];
            for link in links().filter(|_| omits_silence) {
                let heard = on_each_channel(link);
                bursts.iter_mut().zip(heard).for_each(|(most, on)| *most = most.max(on.count));
            }
            for link in links() {
                let channels = on_each_channel(link).into_iter().zip(&bursts);
                let total: f64 = channels.map(|(on, &bursts)| on.sum / on.count.max(bursts)).sum();
                add(link[0].0.0, total / count as f64)?;
            }
        }
        Ok(())
    }
}

impl Measurements {
    /// Adds the ratio of one direction, in a format that lists each direction apart.
    pub fn push_directed(&mut self, ends: [u32; 2], ratio: f64) -> Result<(), String> {
        self.is_symmetric = Some(false);
        self.push(ends, LinkQuality::Ratio(ratio), 1.0)
    }
}
