#include "sim/cpu/library/host_library.hpp"

namespace boardless {

HostFunction find_host_function(std::string_view /*name*/) {
    return nullptr;
}

}  // namespace boardless
