#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "claret/error.hpp"
#include "net/order_search.hpp"
#include "net/parallel.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

Order given_order(const Table& table, const std::vector<Column>& columns,
                  const std::vector<std::string>& names) {
    const auto refuse = [&](const std::string& name, std::string_view cause) {
        throw UsageError(fmt::format("{}: --order must list each kept column once, but {} is {}",
                                     table.source, excerpt(name), cause));
    };
    Order order;
    for (const auto& name : names) {
        order.push_back(std::ranges::find(columns, name, &Column::name) - columns.begin());
        if (order.back() == columns.size()) refuse(name, "not one of them");
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto count = std::ranges::count(order, column);
        if (count != 1) refuse(columns[column].name, count == 0 ? "left out" : "repeated");
    }
    return order;
}

// Repeats the latest report from the calling thread. If that throws, every thread stops with the exception.
class Heartbeat {
public:
    explicit Heartbeat(const Progress& progress) : progress_(progress) {}

    void set_stage(std::string_view stage, std::size_t done, std::size_t total) {
        stage_ = stage;
        done_ = done;
        total_ = total;
        report(progress_, stage, done, total);
    }

    void poll() {
        if (stopped_) std::rethrow_exception(reason_);
        if (!progress_ || std::this_thread::get_id() != caller_ || ++polls_ % 8 != 0) return;
        try {
            progress_(stage_, total_ == 0 ? polls_ : done_, total_);
        } catch (...) {
            reason_ = std::current_exception();
            stopped_ = true;
            throw;
        }
    }

private:
    const Progress& progress_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::string stage_ = "growing trees";
    std::size_t done_ = 0, total_ = 0, polls_ = 0;
    std::atomic<bool> stopped_ = false;
    std::exception_ptr reason_;
};

}  // namespace

Network learn(const Table& table, const LearnOptions& options) {
    TrainingData data = encode_for_learning(table, options);
    Order order = options.order.empty() ? Order{} : given_order(table, data.columns, options.order);
    Training training(std::move(data));
    Heartbeat heartbeat(options.progress);
    training.poll = [&] { heartbeat.poll(); };

    const std::size_t columns = training.data.columns.size();
    std::vector<Grower> growers;
    growers.reserve(columns);
    for (std::size_t column = 0; column < columns; ++column) growers.emplace_back(training, column);
    if (order.empty()) order = search_order(growers, std::bind_front(&Heartbeat::set_stage, &heartbeat));

    Network network{table.rows(), training.data.columns, std::vector<Tree>(columns)};
    const std::vector<ColumnSet> earlier = earlier_sets(order);
    for_each_index(columns,
                   [&](std::size_t i) { network.trees[i] = growers[order[i]].tree(earlier[order[i]]); });
    return network;
}

}  // namespace claret::net
