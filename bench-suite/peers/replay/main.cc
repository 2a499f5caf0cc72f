// Plays a plan's flows over ns-3's IEEE 802.15.4, and prints one line of JSON. See docs/radio.md.
//
// usage: replay FLOWS --rate=TUPLES_A_SECOND [--tuples=2000] [--seed=1] ...

#include <iostream>
#include <memory>
#include <random>

#include "channel.h"
#include "flows.h"
#include "ledger.h"
#include "mote.h"

namespace {

// Nodes send at 0 dBm, so every frame that does not fade is well above the noise and the threshold
// of carrier sense.
constexpr double MOST_LOSS_DB = 85;
// Short addresses from 0x8000 on are for multicast.
constexpr size_t MAX_NODES = 0x8000;

struct Options {
    double rate = 0;
    uint32_t tuples = 2000;
    uint32_t shift = 0;
    uint64_t seed = 1;
    // Each link's strength is drawn from a range of so many decibels, which decides who wins a collision.
    double spread_db = 20;
    Forwarding forwarding;
};

class Replay {
  public:
    Replay(const Plan& plan, const Options& options)
        : plan_(plan), options_(options), ledger_(plan), rng_(options.seed) {
        BuildNetwork();
        ChainFlows();
    }

    nlohmann::json Run() {
        const double frames_a_tuple = first_frames_.back() / plan_.tuples;
        const auto arrivals = std::max<uint64_t>(1, std::llround(options_.tuples * frames_a_tuple));
        Arrive(arrivals, std::exponential_distribution<>(options_.rate * frames_a_tuple));
        ns3::Simulator::Run();
        const double rounds = arrivals / first_frames_.back();
        return {{"frames_a_round", counts_.data_frames / rounds},
                {"delivered", ledger_.DeliveredResults()},
                {"queue_drops", counts_.queue_drops},
                {"given_up", counts_.given_up}};
    }

  private:
    // A flow that starts `gain` frames for each frame that is delivered to its first node.
    struct Follower {
        size_t flow;
        double gain;
    };
    using Delivery = std::pair<size_t, NodeIndex>;

    double Uniform() { return std::uniform_real_distribution<>()(rng_); }

    // A node that is on no flow never sends, so it is left out.
    void BuildNetwork() {
        const auto channel = ns3::CreateObject<MeasuredChannel>(rng_());
        for (const Flow& flow : plan_.flows) {
            for (const NodeIndex node : flow.nodes) {
                motes_.try_emplace(node, node, channel, options_.forwarding, counts_,
                                   [this](NodeIndex sender) { Receive(motes_.at(sender).Sending()); });
            }
        }
        for (const auto& [ends, delivery] : plan_.delivery) {
            // Seeding by the pair gives a link one strength, in both directions and under every plan.
            std::seed_seq pair{NodeIndex(options_.seed), std::min(ends.first, ends.second), std::max(ends.first, ends.second)};
            if (motes_.count(ends.first) && motes_.count(ends.second)) {
                std::mt19937 strength(pair);
                const double loss_db = MOST_LOSS_DB - options_.spread_db * std::uniform_real_distribution<>()(strength);
                channel->Connect(motes_.at(ends.first).Phy(), motes_.at(ends.second).Phy(), delivery, loss_db);
            }
        }
    }

    void ChainFlows() {
        std::map<Delivery, double> due;
        for (size_t index = 0; index < plan_.flows.size(); ++index) {
            const Flow& flow = plan_.flows[index];
            const auto& after = plan_.stages[flow.stage].after;
            double feeding = 0;
            for (const size_t stage : after) {
                feeding += due[{stage, flow.nodes[0]}];
            }
            if (after.empty()) {
                first_flows_.push_back(index);
                first_frames_.push_back(flow.frames + (first_frames_.empty() ? 0 : first_frames_.back()));
            } else if (feeding == 0) {
                throw std::runtime_error("nothing reaches a flow of stage " + std::to_string(flow.stage));
            }
            for (const size_t stage : after) {
                followers_[{stage, flow.nodes[0]}].push_back({index, flow.frames / feeding});
            }
            for (size_t place = 0; place < flow.nodes.size(); ++place) {
                due[{flow.stage, flow.nodes[place]}] += flow.DeliversAt(place) ? flow.frames : 0;
            }
            owed_.push_back(Uniform());
        }
        if (first_flows_.empty()) {
            throw std::runtime_error("the plan sends nothing");
        }
    }

    // Arrivals are a Poisson process. Multiples of the golden ratio deal them to the sources in
    // almost exact proportion, so that a short run's count of frames has little noise.
    void Arrive(uint64_t remaining, std::exponential_distribution<> gap) {
        const double point = std::fmod(remaining * 0.6180339887498949, 1) * first_frames_.back();
        const auto chosen = std::lower_bound(first_frames_.begin(), first_frames_.end(), point);
        Reach(first_flows_[chosen - first_frames_.begin()], 0);
        if (remaining > 1) {
            ns3::Simulator::Schedule(ns3::Seconds(gap(rng_)), &Replay::Arrive, this, remaining - 1, gap);
        }
    }

    void Receive(Hop& hop) {
        if (!std::exchange(hop.is_received, true)) {
            Reach(hop.flow, hop.place);
        }
    }

    void Reach(size_t index, size_t place) {
        const Flow& flow = plan_.flows[index];
        const NodeIndex node = flow.nodes[place];
        ledger_.Count(index, place);
        for (const size_t next : flow.next[place]) {
            motes_.at(node).Enqueue({index, next, flow.nodes[next], plan_.stages[flow.stage].payload_bytes});
        }
        if (!flow.DeliversAt(place)) {
            return;
        }
        for (const Follower& follower : followers_[{flow.stage, node}]) {
            for (owed_[follower.flow] += follower.gain; owed_[follower.flow] >= 1; --owed_[follower.flow]) {
                Reach(follower.flow, 0);
            }
        }
    }

    const Plan& plan_;
    const Options& options_;
    Ledger ledger_;
    Counts counts_;
    std::mt19937_64 rng_;
    std::map<NodeIndex, Mote> motes_;
    // The flows that begin with a tuple's arrival, and the running total of their frames.
    std::vector<size_t> first_flows_;
    std::vector<double> first_frames_;
    std::map<Delivery, std::vector<Follower>> followers_;
    // The fraction of a frame that each flow has yet to start.
    std::vector<double> owed_;
};

}  // namespace

int main(int count, char* words[]) {
    Options options;
    std::string path;
    ns3::CommandLine line;
    line.Usage("Plays a plan's flows over IEEE 802.15.4.");
    line.AddNonOption("flows", "the file that joinbench wrote with --flows", path);
    line.AddValue("rate", "the tuples of both tables that arrive in a second", options.rate);
    line.AddValue("tuples", "the tuples to play", options.tuples);
    line.AddValue("shift", "the shift of a schedule to play, counted from 0", options.shift);
    line.AddValue("seed", "seeds every random choice", options.seed);
    line.AddValue("spread", "the range of the links' strengths, in dB", options.spread_db);
    line.AddValue("queue", "the frames that a node can hold", options.forwarding.queue);
    line.AddValue("tries", "how often a frame is handed to the MAC", options.forwarding.tries);
    line.AddValue("jitter", "the longest random wait before each frame, in ms", options.forwarding.jitter_ms);
    line.Parse(count, words);
    if (path.empty() || !(options.rate >= 1e-3 && options.rate <= 1e9) || !(options.forwarding.jitter_ms >= 0)) {
        std::cerr << "Give a flows file, a --rate of at least 0.001, and no negative --jitter. See --help.\n";
        return 2;
    }
    ns3::RngSeedManager::SetRun(options.seed);
    try {
        const Plan plan = ReadPlan(path, options.shift);
        if (plan.node_count > MAX_NODES) {
            throw std::runtime_error("802.15.4 has short addresses for 32,768 nodes at most");
        }
        Replay replay(plan, options);
        std::cout << replay.Run() << '\n';
        ns3::Simulator::Destroy();
    } catch (const std::exception& error) {
        std::cerr << path << ": " << error.what() << '\n';
        return 1;
    }
}
