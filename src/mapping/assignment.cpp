#include "mapping/assignment.hpp"

namespace claret {

// Bertsekas's auction. Every bid raises a price by at least the slack and no price passes the greatest worth,
// so the time is linear in the number of offers.
void assign(std::span<const Offer> offers, Pairing& pairing) {
    struct Lot {
        float price = 0;
        std::uint32_t bidder = no_part;  // the first of its offers
    };
    thread_local std::vector<Lot> lots;
    lots.assign(pairing.unknown().size(), {});
    const auto bid = [&](std::uint32_t bidder) {
        float best = 0, second = 0;
        Lot* wanted = nullptr;
        for (std::size_t i = bidder; i < offers.size() && offers[i].learned == offers[bidder].learned; ++i) {
            Lot& lot = lots[offers[i].unknown];
            const float profit = offers[i].worth - lot.price;
            second = std::max(second, std::min(best, profit));
            wanted = profit > best ? &lot : wanted;
            best = std::max(best, profit);
        }
        if (wanted == nullptr) return no_part;
        wanted->price += best - second + assignment_slack;
        std::swap(wanted->bidder, bidder);
        return bidder;
    };
    for (std::uint32_t i = 0; i < offers.size(); ++i) {
        if (i > 0 && offers[i].learned == offers[i - 1].learned) continue;
        for (std::uint32_t outbid = i; outbid != no_part;) outbid = bid(outbid);
    }
    pairing.clear();
    for (std::uint32_t part = 0; part < lots.size(); ++part) {
        if (lots[part].bidder != no_part) pairing.add(offers[lots[part].bidder].learned, part);
    }
}

}  // namespace claret
