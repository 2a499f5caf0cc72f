// A flows file, as docs/flows.md describes it.

#pragma once

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

using NodeIndex = uint32_t;

constexpr int FLOWS_FORMAT = 1;
constexpr uint32_t MAX_PAYLOAD_BYTES = 116;

// Frames that take the same route, or cross the same tree.
struct Flow {
    size_t stage;
    // The frames that start in a round.
    double frames;
    bool is_tree;
    // A route's nodes in order, or a tree's nodes with the root first. A route may repeat a node,
    // so a frame's whereabouts are a place in this list.
    std::vector<NodeIndex> nodes;
    // The places that a frame is sent to from each place.
    std::vector<std::vector<size_t>> next;

    bool DeliversAt(size_t place) const { return is_tree || place + 1 == nodes.size(); }
};

struct Stage {
    std::string kind;
    uint32_t payload_bytes;
    std::vector<size_t> after;
    std::optional<size_t> stored_by;
};

struct Plan {
    size_t node_count;
    NodeIndex sink;
    // The tuples of both tables that arrive in a round.
    double tuples;
    // The chance that a frame from the first node reaches the second. Other pairs never hear each other.
    std::map<std::pair<NodeIndex, NodeIndex>, double> delivery;
    // Each stage comes after those that it follows, and the flows are in the order of their stages.
    std::vector<Stage> stages;
    std::vector<Flow> flows;
};

inline Flow ReadFlow(const nlohmann::json& given, size_t stage, double items_per_frame) {
    Flow flow{stage, given.at("items").get<double>() / items_per_frame, given.contains("tree"), {}, {}};
    if (!flow.is_tree) {
        given.at("route").get_to(flow.nodes);
        flow.next.resize(flow.nodes.size());
        for (size_t place = 1; place < flow.nodes.size(); ++place) {
            flow.next[place - 1] = {place};
        }
        return flow;
    }
    flow.nodes = {given.at("root").get<NodeIndex>()};
    flow.next.resize(given.at("tree").size() + 1);
    std::map<NodeIndex, size_t> places{{flow.nodes[0], 0}};
    for (const auto& [parent, child] : given.at("tree").get<std::vector<std::pair<NodeIndex, NodeIndex>>>()) {
        flow.next[places.at(parent)].push_back(flow.nodes.size());
        places[child] = flow.nodes.size();
        flow.nodes.push_back(child);
    }
    return flow;
}

// Refuses what the replay would otherwise index out of range or loop on.
inline void Check(const Plan& plan) {
    for (size_t index = 0; index < plan.stages.size(); ++index) {
        std::vector<size_t> earlier = plan.stages[index].after;
        if (const auto stored_by = plan.stages[index].stored_by) {
            earlier.push_back(*stored_by);
        }
        if (std::any_of(earlier.begin(), earlier.end(), [&](size_t other) { return other >= index; })) {
            throw std::runtime_error("stage " + std::to_string(index) + " must follow only earlier stages");
        }
    }
    for (const Flow& flow : plan.flows) {
        const auto is_unknown = [&](NodeIndex node) { return node >= plan.node_count; };
        if (flow.nodes.empty() || std::any_of(flow.nodes.begin(), flow.nodes.end(), is_unknown) || !(flow.frames > 0)) {
            throw std::runtime_error("each flow of stage " + std::to_string(flow.stage) + " needs items and known nodes");
        }
    }
}

inline Plan ReadPlan(const std::string& path, size_t shift) {
    std::ifstream input(path);
    if (!input) {
        throw std::runtime_error("the file cannot be opened");
    }
    const auto file = nlohmann::json::parse(input);
    if (file.at("format") != FLOWS_FORMAT) {
        throw std::runtime_error("this program reads flows of format " + std::to_string(FLOWS_FORMAT));
    }
    const auto tuples = file.at("tuples").get<std::array<double, 2>>();
    Plan plan{file.at("nodes").size(), file.at("sink"), tuples[0] + tuples[1], {}, {}, {}};
    for (const auto& link : file.at("links")) {
        const auto [a, b] = link.at("ends").get<std::pair<NodeIndex, NodeIndex>>();
        plan.delivery[{a, b}] = link.at("delivery").at(0);
        plan.delivery[{b, a}] = link.at("delivery").at(1);
    }
    for (const auto& given : file.at("shifts").at(shift).at("stages")) {
        const uint32_t items_per_frame = given.at("items_per_frame");
        Stage stage{given.at("kind"), given.at("item_bytes").get<uint32_t>() * items_per_frame, given.at("after"), {}};
        if (stage.payload_bytes == 0 || stage.payload_bytes > MAX_PAYLOAD_BYTES) {
            throw std::runtime_error("the replay does not split items into frames; give items of 1 to 116 bytes");
        }
        if (!given.at("stored_by").is_null()) {
            stage.stored_by = given.at("stored_by").get<size_t>();
        }
        for (const auto& flow : given.at("flows")) {
            plan.flows.push_back(ReadFlow(flow, plan.stages.size(), items_per_frame));
        }
        plan.stages.push_back(stage);
    }
    Check(plan);
    return plan;
}
