#pragma once

#include "core/dataset/dataset.h"

#include <CLI/CLI.hpp>

namespace pupil::cli {

/// --series, --z and --t, as a StackView counts them.
struct StackFlags {
    std::optional<int> series;
    std::optional<int> z;
    std::optional<int> t;

    [[nodiscard]] bool areGiven() const { return series || z || t; }
    [[nodiscard]] StackView over(const StackView& view) const;
    /// Takes a model's view. Throws an Error if the flags ask for another.
    void follow(const StackView& model);
};

void addStackFlags(CLI::App& app, StackFlags& flags);

void sayStackView(const Dataset& dataset); ///< If its files have series, slices or times to choose from.

} // namespace pupil::cli
