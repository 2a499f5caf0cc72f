// A radio channel whose links have given delivery ratios.

#pragma once

#include <ns3/core-module.h>
#include <ns3/single-model-spectrum-channel.h>
#include <ns3/spectrum-value.h>

#include <cmath>
#include <map>
#include <random>
#include <vector>

// Each frame reaches each neighbour of its sender with the link's delivery ratio, and fades away
// otherwise. ns-3's receiver then decides whether it survives the other frames on the air.
//
// A fixed loss for each pair would not do: short acknowledgements would then get through more often
// than data frames, whereas a link's cost takes both at the measured ratio.
class MeasuredChannel : public ns3::SingleModelSpectrumChannel {
  public:
    explicit MeasuredChannel(uint64_t seed) : rng_(seed) {}

    void Connect(ns3::Ptr<ns3::SpectrumPhy> from, ns3::Ptr<ns3::SpectrumPhy> to, double delivery, double loss_db) {
        listeners_[from].push_back({to, delivery, std::pow(10, -loss_db / 10)});
    }

    void StartTx(ns3::Ptr<ns3::SpectrumSignalParameters> sent) override {
        for (const Listener& listener : listeners_[sent->txPhy]) {
            if (std::bernoulli_distribution(listener.delivery)(rng_)) {
                const auto heard = sent->Copy();
                *heard->psd *= listener.gain;
                ns3::Simulator::ScheduleNow(&ns3::SpectrumPhy::StartRx, listener.phy, heard);
            }
        }
    }

  private:
    struct Listener {
        ns3::Ptr<ns3::SpectrumPhy> phy;
        double delivery;
        double gain;
    };

    std::map<ns3::Ptr<ns3::SpectrumPhy>, std::vector<Listener>> listeners_;
    std::mt19937_64 rng_;
};
