#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "peripherals/core/finding.hpp"
#include "peripherals/registers/register.hpp"

namespace boardless {

/// A mode of a unit or a part that has no model.
struct Unmodelled {
    std::string feature;            ///< Such as "IrDA".
    std::vector<Field> fields;      ///< That choose it. A chip need not have them.
    std::string consequence;        ///< What the model does instead. By default it ignores the field that is set.
    std::function<bool()> is_used;  ///< By default, whether one of the fields is not 0.
    Severity severity = Severity::Warning;  ///< A note is for what matters only on some boards.
};

/// What one unit or part leaves out. Raises `unmodelled-register` at the write that first uses each of them.
class UnmodelledFeatures {
public:
    /// `owner` is its name in messages.
    UnmodelledFeatures(FindingSink& findings, std::string owner) : findings_(findings), owner_(std::move(owner)) {}
    UnmodelledFeatures(const UnmodelledFeatures&) = delete;
    UnmodelledFeatures& operator=(const UnmodelledFeatures&) = delete;

    /// With an `enable`, they count only while that is set, so that the firmware may set fields up in any order.
    void declare(std::optional<Field> enable, const std::vector<Unmodelled>& features);
    /// Joins the registers' handlers. Call it once they all have been set.
    void watch();

    /// For what no field chooses, such as an address that a transfer reaches.
    void report(const std::string& feature, std::string_view consequence, Time time,
                Severity severity = Severity::Warning);

private:
    struct Entry {
        Unmodelled unmodelled;
        std::optional<Field> enable;
    };

    void check(Time time);

    FindingSink& findings_;
    std::string owner_;
    std::vector<Entry> entries_;
    std::set<std::string> reported_;
};

}  // namespace boardless
