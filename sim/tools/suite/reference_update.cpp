#include "sim/tools/suite/reference_update.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/support/names.hpp"
#include "sim/support/signals.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

/// A new picture can end a wait-screen sooner, and so change later pictures. So the cases run again with drafts in
/// place of the files, until none wants a change.
class UpdatePlanner {
public:
    explicit UpdatePlanner(Suite& suite) : suite_(suite), selected_(suite.results().size()) {}

    ReferenceUpdate plan() {
        for (Cases due = suite_.all_cases(); !due.empty() && !stop_requested();) {
            suite_.run(due, options_, [](const TestResult& /*result*/) {});
            collect_wishes(due);
            due = add_other_users();
            due = due.empty() ? make_drafts() : due;
            due = due.empty() ? drop_drafts_of_failed_cases() : due;
        }
        ReferenceUpdate update{suite_.results(), stop_requested() ? decltype(options_.drafts)() : options_.drafts,
                               reasons_};
        update.results.resize(selected_);
        const auto is_anothers = [&](const auto& entry) { return !is_selected(entry.first); };
        std::erase_if(update.pngs, is_anothers);
        std::erase_if(update.kept, is_anothers);
        return update;
    }

private:
    using Cases = std::vector<std::size_t>;

    /// What is known of one reference.
    struct Wishes {
        std::vector<std::string> wanted;  ///< The PNGs asked for since its last draft.
        std::set<std::string> tried;
        std::set<std::string> askers;  ///< For the message.
        bool is_confirmed = false;     ///< A step has seen just what the file holds.
        bool has_all_users = false;
    };

    bool is_selected(const fs::path& file) const {
        const Cases users = suite_.users_of(file);
        return !users.empty() && users.front() < selected_;
    }

    void collect_wishes(const Cases& cases) {
        for (const std::size_t index : cases) {
            const TestResult& result = suite_.results()[index];
            for (const ReferenceUse& use : result.references) {
                Wishes& wishes = wishes_[use.file];
                wishes.askers.insert(result.place());
                if (use.wanted_png.empty()) {
                    wishes.is_confirmed = true;
                } else {
                    wishes.wanted.push_back(use.wanted_png);
                }
                if (use.has_timed_out) {
                    break;
                }
            }
        }
    }

    Cases add_other_users() {
        Cases added;
        for (auto& [file, wishes] : wishes_) {
            if (!wishes.wanted.empty() && is_selected(file) && !std::exchange(wishes.has_all_users, true)) {
                std::ranges::copy(suite_.add_other_users(file), std::back_inserter(added));
            }
        }
        return added;
    }

    // Steps that compare different regions may each want another picture, and yet all accept one of those.
    Cases make_drafts() {
        constexpr std::size_t kMostTries = 8;
        std::set<fs::path> changed;
        for (auto& [file, wishes] : wishes_) {
            const std::vector<std::string> wanted = std::exchange(wishes.wanted, {});
            if (wanted.empty()) {
                continue;
            }
            changed.insert(file);
            const std::set<std::string>& tried = wishes.tried;
            const auto untried = std::ranges::find_if(wanted, [&](const auto& png) { return !tried.contains(png); });
            if (is_link_to_other_kind(file)) {
                keep(file, "a reference is a link to it, but it is no picture");
            } else if (wishes.is_confirmed || untried == wanted.end() || tried.size() == kMostTries) {
                keep(file,
                     fmt::format("steps that share a reference show different pictures, in {}; give each its own file",
                                 fmt::join(wishes.askers, ", ")));
            } else {
                wishes.tried.insert(*untried);
                options_.drafts[file] = *untried;
            }
        }
        return users_of(changed);
    }

    Cases drop_drafts_of_failed_cases() {
        std::set<fs::path> dropped;
        for (const auto& [file, png] : std::map(options_.drafts)) {
            for (const std::size_t user : suite_.users_of(file)) {
                const TestResult& result = suite_.results()[user];
                if (result.status != TestResult::Status::Passed && dropped.insert(file).second) {
                    keep(file, result.place() + " uses it, and fails for another reason");
                }
            }
        }
        return users_of(dropped);
    }

    /// A damaged .png is what --update is there to mend.
    static bool is_link_to_other_kind(const fs::path& real) {
        std::error_code ignored;
        return to_lower(real.extension().string()) != ".png" && fs::exists(real, ignored) &&
               !holds_output(real, OutputKind::Picture);
    }

    void keep(const fs::path& file, std::string reason) {
        options_.drafts.erase(file);
        options_.kept.insert(file);
        reasons_[file] = std::move(reason);
    }

    Cases users_of(const std::set<fs::path>& files) const {
        std::set<std::size_t> users;
        for (const fs::path& file : files) {
            std::ranges::copy(suite_.users_of(file), std::inserter(users, users.end()));
        }
        return {users.begin(), users.end()};
    }

    Suite& suite_;
    std::size_t selected_;  // The cases after these are there only to have their say.
    ReferenceOptions options_{.updates = true};
    std::map<fs::path, Wishes> wishes_;
    std::map<fs::path, std::string> reasons_;
};

}  // namespace

ReferenceUpdate plan_reference_update(Suite& suite) {
    return UpdatePlanner(suite).plan();
}

}  // namespace boardless
