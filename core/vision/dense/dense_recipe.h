#pragma once

#include "core/nn/architecture.h"
#include "core/task/plan.h"

namespace pupil {

/// The images of 224 x 224 that ResNet-18 goes through in a second on two cores. Work is counted in such
/// passes.
inline constexpr double usualPassesPerSecond = 57;

/// The work that a preset may take, and how often fine-tuning shows a window at most.
struct DenseBudget {
    double maps;
    double head;
    double fineTuning;
    double showings;
};

struct DenseEffort {
    const Backbone* backbone = nullptr;
    QSize input;
    int deepest = 32;
    double headStep = 1; ///< The work of a step of the head alone, on one window.
    std::array<DenseBudget, presetChoices.size()> presets{};
    int fewestSamples = 240;  ///< Of an epoch.
    double headShowings = 20; ///< Of each window at most, and of fifty more.
};

struct DenseRecipe {
    Recipe recipe;
    int views = 1;   ///< Of each window, whose maps are kept while the backbone is frozen.
    double work = 0; ///< Of the whole run.
};

/// For so many windows in a round. `passesPerSecond` matters only to a budget of minutes.
[[nodiscard]] DenseRecipe denseRecipe(const Settings& settings, const DenseEffort& effort, int windows,
                                      double passesPerSecond = usualPassesPerSecond);

} // namespace pupil
