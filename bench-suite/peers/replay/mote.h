// One node's queue of frames, above ns-3's IEEE 802.15.4 MAC with the standard's default settings.

#pragma once

#include <ns3/core-module.h>
#include <ns3/lr-wpan-module.h>
#include <ns3/network-module.h>

#include <deque>
#include <functional>

#include "flows.h"

// A frame on its way to one place of a flow.
struct Hop {
    size_t flow;
    size_t place;
    NodeIndex to;
    uint32_t payload_bytes;
    uint32_t tries = 0;
    // A lost acknowledgement repeats a frame, and the receiver must pass it on only once.
    bool is_received = false;
};

struct Forwarding {
    // The frames that a node can hold. It drops any more.
    uint32_t queue = 32;
    // How often a frame is handed to the MAC, which itself sends it up to four times.
    uint32_t tries = 8;
    // The longest random wait before each frame, in milliseconds.
    double jitter_ms = 0;
};

struct Counts {
    uint64_t data_frames = 0;
    uint64_t queue_drops = 0;
    uint64_t given_up = 0;
};

class Mote {
  public:
    // `on_frame` is told the sender of each data frame that is addressed to this node.
    Mote(NodeIndex index, ns3::Ptr<ns3::SpectrumChannel> channel, const Forwarding& forwarding, Counts& counts,
         std::function<void(NodeIndex)> on_frame)
        : forwarding_(forwarding), counts_(counts), on_frame_(std::move(on_frame)) {
        device_->SetAddress(AddressOf(index));
        device_->SetChannel(channel);
        ns3::CreateObject<ns3::Node>()->AddDevice(device_);
        device_->GetMac()->SetMcpsDataIndicationCallback(ns3::MakeCallback(&Mote::Receive, this));
        device_->GetMac()->SetMcpsDataConfirmCallback(ns3::MakeCallback(&Mote::Confirm, this));
        device_->GetPhy()->TraceConnectWithoutContext("PhyTxBegin", ns3::MakeCallback(&Mote::CountFrame, this));
    }

    ns3::Ptr<ns3::SpectrumPhy> Phy() const { return device_->GetPhy(); }

    // The frame that the MAC is working on.
    Hop& Sending() { return queue_.front(); }

    void Enqueue(const Hop& hop) {
        if (queue_.size() >= forwarding_.queue) {
            ++counts_.queue_drops;
            return;
        }
        queue_.push_back(hop);
        if (queue_.size() == 1) {
            SendWithin(forwarding_.jitter_ms);
        }
    }

  private:
    static constexpr uint32_t ACKNOWLEDGEMENT_BYTES = 5;
    // After the MAC gives up, a wait of a few frames' length lets the competing sender finish.
    static constexpr double RETRY_WITHIN_MS = 10;

    static ns3::Mac16Address AddressOf(NodeIndex index) {
        const uint8_t bytes[2] = {uint8_t(index >> 8), uint8_t(index)};
        ns3::Mac16Address address;
        address.CopyFrom(bytes);
        return address;
    }

    void SendWithin(double milliseconds) {
        ns3::Simulator::Schedule(ns3::Seconds(wait_->GetValue(0, milliseconds) / 1000), &Mote::Send, this);
    }

    void Send() {
        ns3::McpsDataRequestParams request;
        request.m_dstAddr = AddressOf(Sending().to);
        request.m_txOptions = ns3::TX_OPTION_ACK;
        ++Sending().tries;
        device_->GetMac()->McpsDataRequest(request, ns3::Create<ns3::Packet>(Sending().payload_bytes));
    }

    void Confirm(ns3::McpsDataConfirmParams confirmation) {
        const bool is_sent = confirmation.m_status == ns3::IEEE_802_15_4_SUCCESS;
        if (!is_sent && Sending().tries < forwarding_.tries) {
            SendWithin(forwarding_.jitter_ms + RETRY_WITHIN_MS);
            return;
        }
        counts_.given_up += !Sending().is_received;
        queue_.pop_front();
        if (!queue_.empty()) {
            SendWithin(forwarding_.jitter_ms);
        }
    }

    void Receive(ns3::McpsDataIndicationParams indication, ns3::Ptr<ns3::Packet>) {
        uint8_t bytes[2];
        indication.m_srcAddr.CopyTo(bytes);
        on_frame_(bytes[0] << 8 | bytes[1]);
    }

    void CountFrame(ns3::Ptr<const ns3::Packet> frame) {
        counts_.data_frames += frame->GetSize() > ACKNOWLEDGEMENT_BYTES;
    }

    const Forwarding& forwarding_;
    Counts& counts_;
    std::function<void(NodeIndex)> on_frame_;
    ns3::Ptr<ns3::LrWpanNetDevice> device_ = ns3::CreateObject<ns3::LrWpanNetDevice>();
    ns3::Ptr<ns3::UniformRandomVariable> wait_ = ns3::CreateObject<ns3::UniformRandomVariable>();
    std::deque<Hop> queue_;
};
