// What started and what arrived, and from that the share of the results that was delivered.

#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "flows.h"

class Ledger {
  public:
    explicit Ledger(const Plan& plan) : plan_(plan) {
        for (const Flow& flow : plan.flows) {
            arrivals_.emplace_back(flow.nodes.size());
        }
    }

    // A frame starts by arriving at place 0.
    void Count(size_t flow, size_t place) { ++arrivals_[flow][place]; }

    // A result needs its newer tuple to reach the store, its older tuple to have reached the same
    // store, and itself to reach the sink. A semi-join must also fetch both tuples. Each of these
    // chances is measured over the frames that made the attempt, so a run that loses no frame
    // gives exactly 1, however its tuples fell on the flows.
    double DeliveredResults() const {
        Shares shares;
        for (size_t index = 0; index < plan_.flows.size(); ++index) {
            const Flow& flow = plan_.flows[index];
            const Stage& stage = plan_.stages[flow.stage];
            double fed = Pooled(shares, stage.after, flow.nodes[0]);
            if (stage.stored_by) {
                fed *= Pooled(shares, {*stage.stored_by}, flow.nodes[0]);
            }
            const auto& arrivals = arrivals_[index];
            for (size_t place = 0; place < flow.nodes.size(); ++place) {
                if (flow.DeliversAt(place)) {
                    Share& share = shares[{flow.stage, flow.nodes[place]}];
                    share.due += flow.frames;
                    share.delivered += flow.frames * fed * (arrivals[0] ? double(arrivals[place]) / arrivals[0] : 1);
                }
            }
        }
        const double matches = Pooled(shares, StagesOf("results"), plan_.sink);
        double complete = matches;
        for (const size_t fetch : StagesOf("fetch")) {
            complete *= matches > 0 ? Pooled(shares, {fetch}, plan_.sink) / matches : 0;
        }
        return complete;
    }

  private:
    struct Share {
        double due = 0;
        double delivered = 0;
    };
    using Shares = std::map<std::pair<size_t, NodeIndex>, Share>;

    // The share that arrived of what these stages owe a node. It is 1 if they owe nothing.
    static double Pooled(const Shares& shares, const std::vector<size_t>& stages, NodeIndex node) {
        Share all;
        for (const size_t stage : stages) {
            if (const auto found = shares.find({stage, node}); found != shares.end()) {
                all.due += found->second.due;
                all.delivered += found->second.delivered;
            }
        }
        return all.due > 0 ? all.delivered / all.due : 1;
    }

    std::vector<size_t> StagesOf(const std::string& kind) const {
        std::vector<size_t> found;
        for (size_t index = 0; index < plan_.stages.size(); ++index) {
            if (plan_.stages[index].kind == kind) {
                found.push_back(index);
            }
        }
        return found;
    }

    const Plan& plan_;
    std::vector<std::vector<uint64_t>> arrivals_;
};
