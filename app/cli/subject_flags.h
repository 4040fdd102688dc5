#pragma once

// DATA of any kind, with the flags that say what to learn from it.

#include "app/cli/data_flags.h"
#include "app/cli/flags.h"

namespace pupil::cli {

void addNotationFlags(CLI::App& app, Notation& notation);
[[nodiscard]] std::shared_ptr<TableChoices> addTableFlags(CLI::App& app);

/// Whether DATA is read as a table. Throws an Error if it does not suit the task that is named.
[[nodiscard]] bool meansTable(const QString& path, std::optional<TaskKind> task);
[[nodiscard]] TablePointer loadTable(const DataFlags& data, TableChoices choices, Console& console);

struct SubjectFlags {
    explicit SubjectFlags(CLI::App& app)
        : data(addDataFlags(app)), table(addTableFlags(app)),
          settings(addConfigFlags(app, Settings::Training)) {}

    struct Chosen {
        SubjectPointer subject;
        TrainingConfig config;
        std::unique_ptr<Data> pictures; ///< Null for a table.
    };
    [[nodiscard]] Chosen choose(Data::Use use, Console& console) const;

    std::shared_ptr<DataFlags> data;
    std::shared_ptr<TableChoices> table;
    std::shared_ptr<ConfigFlags> settings;

private:
    [[nodiscard]] Chosen choosePictures(Data::Use use, Console& console) const;
    [[nodiscard]] Chosen chooseTable(Console& console) const;
};

} // namespace pupil::cli
