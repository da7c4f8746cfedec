#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <memory>
#include <vector>

namespace boardless {

/// Keeps a watcher or an observer subscribed until it is destroyed. It may outlive what it watches.
class [[nodiscard]] Subscription {
public:
    Subscription() = default;

private:
    template <typename Subscriber>
    friend class Subscribers;

    explicit Subscription(std::shared_ptr<void> hold) : hold_(std::move(hold)) {}

    std::shared_ptr<void> hold_;
};

using Subscriptions = std::vector<Subscription>;

/// Those who hear of something, in the order in which they joined. One may join or leave while they are being told.
template <typename Subscriber>
class Subscribers {
public:
    Subscription add(Subscriber subscriber) {
        if (visits_ == 0) {
            entries_.remove_if([](const Entry& entry) { return entry.subscription.expired(); });
        }
        const auto hold = std::make_shared<char>();
        entries_.push_back({std::move(subscriber), hold});
        return Subscription(hold);
    }

    bool empty() const {
        return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.subscription.expired(); });
    }

protected:
    template <typename Visit>
    void for_each(Visit visit) const {
        ++visits_;
        for (const Entry& entry : entries_) {
            if (!entry.subscription.expired()) {
                visit(entry.subscriber);
            }
        }
        --visits_;
    }

private:
    struct Entry {
        Subscriber subscriber;
        std::weak_ptr<void> subscription;
    };

    std::list<Entry> entries_;
    mutable int visits_ = 0;  // An entry that has ended may still be running, so none is removed during a visit.
};

template <typename... Arguments>
class Watchers : public Subscribers<std::function<void(Arguments...)>> {
public:
    void notify(Arguments... arguments) const {
        this->for_each([&](const auto& watcher) { watcher(arguments...); });
    }
};

}  // namespace boardless
