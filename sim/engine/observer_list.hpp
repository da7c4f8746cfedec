#pragma once

#include "peripherals/core/subscription.hpp"
#include "sim/engine/cpu_observer.hpp"

namespace boardless {

class ObserverList : public Subscribers<CpuObserver*> {
public:
    template <typename Event, typename... Arguments>
    void tell(Event event, Arguments&&... arguments) const {
        for_each([&](CpuObserver* observer) { (observer->*event)(arguments...); });
    }
};

}  // namespace boardless
