#pragma once

// Flags that several commands share. The parser writes into the returned objects.

#include "core/dataset/dataset.h"
#include "core/training/config.h"

#include <CLI/CLI.hpp>

#include <memory>

namespace pupil::cli {

/// Adds an option or a positional argument whose text goes into `target`.
CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help);

struct DataFlags {
    QString folder;
    DatasetRules rules;
    bool seedGiven = false;

    [[nodiscard]] Dataset load(Job& job) const;
};
[[nodiscard]] std::shared_ptr<DataFlags> addDataFlags(CLI::App& app);

/// Flags become the config's JSON form, so the two accept the same values and give the same messages.
struct ConfigFlags {
    QString file;
    QJsonObject settings;

    /// The defaults, then the --config file, then the flags.
    [[nodiscard]] TrainingConfig config() const;
    /// The same, for a run on `data`: the two share one seed.
    [[nodiscard]] TrainingConfig config(DataFlags& data) const;
};

enum class Settings { Pictures, Model, Training };
[[nodiscard]] std::shared_ptr<ConfigFlags> addConfigFlags(CLI::App& app, Settings which);

} // namespace pupil::cli
