// ns-3 at its fastest on a sensor field: SimpleNetDevice on a unit-disk channel, greedy forwarding,
// no protocol stack, and only the addressee receiving each frame.
//
// usage: greedy POSITIONS RADIUS PACKETS
// POSITIONS has rows of "x y". Prints the hops made and the CPU seconds that the event loop took.

#include <ns3/core-module.h>
#include <ns3/network-module.h>

#include <complex>
#include <ctime>
#include <fstream>
#include <iostream>
#include <random>
#include <vector>

namespace {

using namespace ns3;

constexpr uint32_t TUPLE_BYTES = 28;
constexpr size_t FLOWS = 16;
constexpr uint16_t PROTOCOL = 1;
constexpr uint64_t HOP_MICROSECONDS = 1440;  // 45 bytes at 250 kb/s

struct Mote {
    std::complex<double> position;
    std::vector<uint32_t> neighbours;
    Ptr<SimpleNetDevice> device;
};

std::vector<Mote> motes;
std::vector<std::pair<uint32_t, uint32_t>> flows;
uint64_t hops = 0;

// A mote's address is its number, so finding the addressee takes no search.
Mac48Address AddressOf(uint32_t mote) {
    const uint8_t bytes[6] = {2, 0, uint8_t(mote >> 24), uint8_t(mote >> 16), uint8_t(mote >> 8), uint8_t(mote)};
    Mac48Address address;
    address.CopyFrom(bytes);
    return address;
}

uint32_t MoteAt(Mac48Address address) {
    uint8_t bytes[6];
    address.CopyTo(bytes);
    return bytes[2] << 24 | bytes[3] << 16 | bytes[4] << 8 | bytes[5];
}

// SimpleChannel would hand a copy of each frame to every device.
class UnitDiskChannel : public SimpleChannel {
  public:
    void Send(Ptr<Packet> packet, uint16_t protocol, Mac48Address to, Mac48Address from,
              Ptr<SimpleNetDevice>) override {
        const uint32_t addressee = MoteAt(to);
        Simulator::ScheduleWithContext(addressee, MicroSeconds(HOP_MICROSECONDS), &SimpleNetDevice::Receive,
                                       motes[addressee].device, packet, protocol, to, from);
    }
};

// The packet is dropped where no neighbour is closer, as it is on arrival.
void Forward(uint32_t at, Ptr<Packet> packet) {
    uint32_t destination;
    packet->CopyData(reinterpret_cast<uint8_t*>(&destination), sizeof destination);
    const auto distance = [&](uint32_t mote) { return std::norm(motes[mote].position - motes[destination].position); };
    uint32_t closest = at;
    double least = distance(at);
    for (const uint32_t neighbour : motes[at].neighbours) {
        if (const double next = distance(neighbour); next < least) {
            closest = neighbour;
            least = next;
        }
    }
    if (closest != at) {
        motes[at].device->Send(packet, AddressOf(closest), PROTOCOL);
    }
}

bool Receive(Ptr<NetDevice> device, Ptr<const Packet> packet, uint16_t, const Address&) {
    ++hops;
    Forward(device->GetNode()->GetId(), ConstCast<Packet>(packet));
    return true;
}

// Packets take turns on a few flows, as a join's do, which keeps their motes in the cache.
// Each starts when the one before has made many hops, which keeps the event queue short.
void Originate(uint64_t remaining) {
    const auto [source, destination] = flows[remaining % flows.size()];
    const uint32_t payload[TUPLE_BYTES / sizeof(uint32_t)] = {destination};
    Forward(source, Create<Packet>(reinterpret_cast<const uint8_t*>(payload), TUPLE_BYTES));
    if (remaining > 1) {
        Simulator::Schedule(MicroSeconds(100 * HOP_MICROSECONDS), &Originate, remaining - 1);
    }
}

void Build(double radius) {
    const auto channel = CreateObject<UnitDiskChannel>();
    for (uint32_t number = 0; number < motes.size(); ++number) {
        Mote& mote = motes[number];
        for (uint32_t other = 0; other < motes.size(); ++other) {
            if (other != number && std::norm(motes[other].position - mote.position) <= radius * radius) {
                mote.neighbours.push_back(other);
            }
        }
        mote.device = CreateObject<SimpleNetDevice>();
        mote.device->SetAddress(AddressOf(number));
        mote.device->SetChannel(channel);
        CreateObject<Node>()->AddDevice(mote.device);
        mote.device->SetReceiveCallback(MakeCallback(&Receive));
    }
}

}  // namespace

int main(int count, char* words[]) {
    std::ifstream positions(count == 4 ? words[1] : "");
    for (double x, y; positions >> x >> y;) {
        motes.push_back({{x, y}, {}, nullptr});
    }
    if (motes.empty()) {
        std::cerr << "usage: greedy POSITIONS RADIUS PACKETS\n";
        return 2;
    }
    Build(std::stod(words[2]));
    std::mt19937 rng(1);
    while (flows.size() < FLOWS) {
        const uint32_t source = rng() % motes.size();
        flows.emplace_back(source, rng() % motes.size());
    }
    Simulator::ScheduleNow(&Originate, std::stoull(words[3]));

    const std::clock_t started = std::clock();
    Simulator::Run();
    std::cout << hops << ' ' << double(std::clock() - started) / CLOCKS_PER_SEC << '\n';
    motes.clear();
    Simulator::Destroy();
}
