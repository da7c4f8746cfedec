#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/window/draw/cards.hpp"

namespace boardless::gui {
namespace {

constexpr Rgb kFrameColor = 0x4A78B8;

Rgb function_color(std::size_t index) {
    constexpr std::array<Rgb, 6> kColors = {0xF5A142, 0x5FD4B0, 0xD98AF0, 0xF2E06B, 0x8FD0FF, 0xFF9FB2};
    return kColors[index % kColors.size()];
}

std::string grouped(std::uint64_t number) {
    return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string short_number(double number) {
    return number >= 1e6   ? fmt::format("{:g}M", number / 1e6)
           : number >= 1e3 ? fmt::format("{:g}k", number / 1e3)
                           : fmt::format("{:g}", number);
}

/// The first of 1, 2, 5, 10, 20... that is not less than `least`.
double round_step(double least) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(least, 1.0))));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

void draw_row(Canvas& canvas, Box line, const CostRow& row, Rgb swatch) {
    canvas.disc(center(cut_left(line, 9, 7)), 4.5F, color(swatch));
    for (const Cycle cycles : {row.worst, row.last}) {
        canvas.text(cut_right(line, 76), row.count == 0 ? "-" : grouped(cycles),
                    {13, palette::kText, Face::Mono, Align::Right});
    }
    canvas.text(line, row.name, {});
}

void draw_load(Canvas& canvas, Box box, const CostView& costs) {
    const double load = static_cast<double>(costs.frame.last) / static_cast<double>(costs.budget);
    Box line = cut_top(box, 16, 6);
    const Rgb over_color = costs.frames_over > 0 ? palette::kError : palette::kFaint;
    canvas.text(line, fmt::format("{:.1f}% of budget", 100 * load), {12, palette::kFaint});
    canvas.text(line, grouped(costs.frames_over) + " over", {12, over_color, Face::Sans, Align::Right});
    canvas.rounded(box, 3, color(palette::kLine));
    box.width *= static_cast<float>(std::min(load, 1.0));
    canvas.rounded(box, 3, color(load > 1 ? palette::kError : palette::kGood));
}

/// Maps cycles to heights. When frames are far below the budget, the axis is broken under the budget's line, so that
/// the bars keep their detail.
class CycleAxis {
public:
    CycleAxis(const Box& plot, const CostView& costs) : plot_(plot) {
        Cycle tallest = 10;
        for (const FrameBar& bar : costs.bars) {
            tallest = std::max(tallest, bar.cost);
        }
        broken_ = costs.budget > 3 * tallest;
        const auto highest = static_cast<double>(broken_ ? tallest : std::max(tallest, costs.budget));
        step_ = round_step(highest / 4);
        top_ = step_ * std::ceil(highest / step_);
        budget_y_ = broken_ ? cut_top(plot_, 22).top : y(static_cast<double>(costs.budget));
    }

    float y(double cycles) const { return plot_.top + plot_.height * static_cast<float>(1 - cycles / top_); }
    float budget_y() const { return budget_y_; }

    void draw(Canvas& canvas) const {
        const auto label = [&](float at, const std::string& text) {
            canvas.text({plot_.left - 48, at, 42, 0}, text, {11, palette::kFaint, Face::Sans, Align::Right});
        };
        const int stride = y(0) - y(step_) < 14 ? 2 : 1;
        for (int line = 0; line * step_ <= top_; line += stride) {
            canvas.fill({plot_.left, y(line * step_), plot_.width, 1}, color(palette::kLine));
            label(y(line * step_), short_number(line * step_));
        }
        if (broken_) {
            label(budget_y_ + 8, "≈");
        }
    }

private:
    Box plot_;
    bool broken_ = false;
    double step_ = 1;
    double top_ = 1;
    float budget_y_ = 0;
};

void draw_bars(Canvas& canvas, const Box& plot, const CycleAxis& axis, const CostView& costs) {
    const float width = std::ceil(plot.width * canvas.zoom() / CostView::kMostBars) / canvas.zoom();
    float left = plot.left + plot.width - width;
    for (auto bar = costs.bars.rbegin(); bar != costs.bars.rend() && left >= plot.left; ++bar, left -= width) {
        const auto slab = [&](Cycle from, Cycle to, Rgb shade) {
            if (to > from) {
                const float top = axis.y(static_cast<double>(to));
                canvas.fill({left, top, width, axis.y(static_cast<double>(from)) - top}, color(shade));
            }
        };
        slab(0, bar->cost, costs.budget != 0 && bar->cost > costs.budget ? palette::kError : kFrameColor);
        Cycle base = 0;
        for (std::size_t function = 0; function < bar->watched.size(); ++function) {
            const Cycle top = std::min(base + bar->watched[function], bar->cost);
            slab(base, top, function_color(function));
            base = top;
        }
    }
}

}  // namespace

void draw_cost_table(Canvas& canvas, const Box& box, const CostView& costs) {
    Box room = canvas.card(box, "CYCLES", "worst");
    canvas.text({room.left, room.top - 22, room.width - 76, 12}, "last",
                {12, palette::kFaint, Face::Sans, Align::Right});
    if (costs.budget != 0) {
        draw_load(canvas, cut_bottom(room, 28, 6), costs);
    }
    const float height = std::clamp(room.height / static_cast<float>(costs.functions.size() + 1), 15.0F, 24.0F);
    if (!costs.source.empty()) {
        draw_row(canvas, cut_top(room, height), costs.frame, kFrameColor);
    }
    for (std::size_t at = 0; at < costs.functions.size() && room.height >= height - 1; ++at) {
        draw_row(canvas, cut_top(room, height), costs.functions[at], function_color(at));
    }
}

void draw_cost_graph(Canvas& canvas, const Box& box, const CostView& costs) {
    const std::string remark = fmt::format("{} frames of {}", grouped(costs.frame.count), costs.source);
    Box plot = canvas.card(box, "FRAME COST", costs.source.empty() ? "" : remark);
    if (costs.bars.empty()) {
        canvas.text(plot, costs.source.empty() ? "Name a frame function under [profile] to see this" : "No frame yet",
                    {13, palette::kFaint, Face::Sans, Align::Center});
        return;
    }
    cut_left(plot, 40);
    cut_top(plot, 4);
    const CycleAxis axis(plot, costs);
    axis.draw(canvas);
    draw_bars(canvas, plot, axis, costs);
    if (costs.budget != 0) {
        for (Box line(plot.left, axis.budget_y(), plot.width, 1); line.width > 0;) {
            canvas.fill(cut_left(line, 6, 4), color(palette::kWarning));
        }
        canvas.text({plot.left + 2, axis.budget_y() + 3, plot.width, 14}, "budget " + grouped(costs.budget),
                    {11, palette::kWarning});
    }
}

}  // namespace boardless::gui
