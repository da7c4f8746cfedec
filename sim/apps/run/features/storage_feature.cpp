#include <chrono>
#include <iostream>
#include <optional>
#include "sim/apps/run/flags.hpp"
#include "sim/apps/run/run_feature.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/tools/storage/storage.hpp"

namespace boardless {
namespace {

class StorageFeature : public RunFeature {
public:
    void declare(Flags& flags) override {
        flags.path("--storage", "DIR", folder_, "Keep EEPROMs and written flash there between runs");
    }

    void protect_inputs(OutputGuard& guard, const Project& project) const override {
        if (!folder_.empty()) {
            guard.protect(folder_, "the folder of --storage");
            for (const std::filesystem::path& file : Storage::files(folder_, project)) {
                guard.protect(file, "a file of --storage");
            }
        }
    }

    void prepare(const RunOptions& /*options*/, const Project& /*project*/) override {
        if (!folder_.empty() && !lock_) {
            lock_.emplace(folder_);
        }
    }

    void attach(Board& board) override {
        if (folder_.empty()) {
            return;
        }
        if (storage_.emplace(folder_, board).has_dropped_flash()) {
            std::cerr << "boardless: note: the program has changed where flash was written, so that flash starts as "
                         "programmed\n";
        }
        next_tick_ = board.now() + kTickPeriod;
    }

    Time next_tick() const override { return next_tick_; }

    void tick(Session& session) override {
        next_tick_ = session.board().now() + kTickPeriod;
        if (HostClock::now() >= next_save_) {
            save_or_warn();
            next_save_ = HostClock::now() + kSavePeriod;
        }
    }

    bool finish(Board& /*board*/, nlohmann::ordered_json& /*report*/) override {
        if (storage_) {
            has_warned_ = true;  // An error from here on is the caller's to print.
            storage_->save();
        }
        return true;
    }

    // With --watch a board can end without finish().
    void detach() override {
        if (storage_) {
            save_or_warn();
        }
        storage_.reset();
        has_warned_ = false;
    }

private:
    using HostClock = std::chrono::steady_clock;
    static constexpr Time kTickPeriod = 50 * kMillisecond;
    /// The most that a run loses when it is killed.
    static constexpr std::chrono::milliseconds kSavePeriod{200};

    /// The run goes on, since a later attempt may succeed.
    void save_or_warn() {
        try {
            storage_->save();
        } catch (const InputError& error) {
            if (!std::exchange(has_warned_, true)) {
                std::cerr << error.what() << '\n';
            }
        }
    }

    std::filesystem::path folder_;
    std::optional<StorageLock> lock_;
    std::optional<Storage> storage_;
    Time next_tick_ = kNever;
    HostClock::time_point next_save_;
    bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<RunFeature> make_storage_feature() {
    return std::make_unique<StorageFeature>();
}

}  // namespace boardless
