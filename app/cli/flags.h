#pragma once

// Flags that several commands share. The parser writes into the returned objects.

#include "core/runs/subject.h"

#include <CLI/CLI.hpp>

#include <memory>

namespace pupil::cli {

class Data;

/// Adds an option or a positional argument whose text goes to `take`, or into `target`.
CLI::Option* addText(CLI::App& app, const std::string& name, const std::function<void(const QString&)>& take,
                     const std::string& help);
CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help);

[[nodiscard]] QStringList toTexts(const std::vector<std::string>& arguments);

/// Flags become the config's JSON form, so the two accept the same values and give the same messages.
struct ConfigFlags {
    QString file;
    QString continued; ///< A run or a model.

    QJsonObject settings;

    /// `base`, then what is continued, then the --config file, then the flags.
    [[nodiscard]] TrainingConfig config(TrainingConfig base = {}) const;
    /// The same, from a project's own settings. A plain folder is split by the run's seed.
    [[nodiscard]] TrainingConfig config(Data& data, TaskKind proposed = TaskKind::Images) const;
};

enum class Settings { Pictures, Model, Training };
[[nodiscard]] std::shared_ptr<ConfigFlags> addConfigFlags(CLI::App& app, Settings which);

/// MODEL, and the flags that change its answers.
struct ModelFlags {
    QString path;
    QString device = "auto";
    std::optional<double> temperature;
    std::optional<double> threshold;
    Looks looks = Looks::One;

    [[nodiscard]] Model openAny(Job& job) const;
    [[nodiscard]] Classifier open(Job& job) const; ///< Throws an Error for a model of another task.
};

enum class ModelUse { File, Answers };
[[nodiscard]] std::shared_ptr<ModelFlags> addModelFlags(CLI::App& app, ModelUse use);

} // namespace pupil::cli
