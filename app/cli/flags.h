// Text from the parser, which writes into objects that outlive it.
#pragma once

#include <QStringList>

#include <CLI/CLI.hpp>

namespace pupil::cli {

/// Adds an option or a positional argument whose text goes to `take`, or into `target`.
CLI::Option* addText(CLI::App& app, const std::string& name, const std::function<void(const QString&)>& take,
                     const std::string& help);
CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help);

CLI::Option* addTexts(CLI::App& app, const std::string& name, QStringList& target, const std::string& help);
[[nodiscard]] QStringList toTexts(const std::vector<std::string>& arguments);

} // namespace pupil::cli
