#pragma once

// DATA, and the flags that label and split it.

#include "app/cli/command.h"
#include "app/cli/stack_flags.h"
#include "core/features/embedding.h"
#include "core/insight/review.h"
#include "core/project/project.h"

#include <CLI/CLI.hpp>

namespace pupil::cli {

struct DataFlags {
    QString path;
    std::optional<LabelRule> labels;
    std::optional<bool> splitByFolders;
    std::optional<double> validShare;
    std::optional<quint32> seed;
    std::optional<quint32> splitSeed;
    std::optional<QString> groupPattern;
    std::optional<bool> autoGroups;
    bool isNumeric = false;
    std::optional<QString> range;    ///< Or "auto".
    std::optional<QString> channels; ///< Or "auto".
    StackFlags stack;
    std::optional<bool> setsMasksAside;
    std::optional<bool> usesLabelFiles;
    std::optional<bool> mergesSpellings;
    QStringList tables;
    TableOptions tableOptions; ///< Its delimiter and its multi-label switch go for a rule too.

    [[nodiscard]] DatasetRules over(DatasetRules rules) const;
};
[[nodiscard]] std::shared_ptr<DataFlags> addDataFlags(CLI::App& app);

void addPixelFlags(CLI::App& app, DataFlags& flags); ///< Only those.

struct HeldOut {}; ///< The validation pictures of the model's own data, and all unseen ones of any other.

struct Reviewed {
    Review review;
    QStringList warnings; ///< They have been shown.
    Assessment learnt;    ///< Of the images that were left out because the model has learnt from them.
};

[[nodiscard]] Reviewed reviewData(const Classifier& classifier, const DataFlags& flags,
                                  const std::variant<std::optional<Split>, HeldOut>& which, Looks looks,
                                  Console& console);

/// Adds the data's and the backbone's flags, for a command that reports on the embedded pictures.
[[nodiscard]] Action
withEmbeddings(CLI::App& app, const std::function<Report(const Dataset&, const Features&, Job&)>& report);

/// A folder or a project, opened for one command.
class Data {
public:
    enum class Use {
        Read,
        Train,  ///< A project records the run, unless flags overrule its labels or its split.
        Change, ///< What the flags say is saved.
    };

    Data(DataFlags flags, Use use, Console& console); ///< Quick: it reads no picture.
    [[nodiscard]] Project& project() { return m_project; }
    [[nodiscard]] DataFlags& flags() { return m_flags; }
    [[nodiscard]] const LabelTable& table() const { return m_table; }

    [[nodiscard]] LabelTable
    readTables(const Dataset& dataset) const; ///< Those of the flags. Throws if in doubt.

    /// Scans and applies the flags. `afterScan` is called before a table is read.
    const Dataset& load(const std::function<void()>& afterScan = {});
    /// The same. A folder with no rule given is labelled as the model's data was, if that fits.
    const Dataset& loadFor(const ModelCard& card);
    const Dataset& loadFor(const TrainingConfig& config); ///< For the model that it continues, if any.

private:
    void takeFoundTables(const Scan& scan); ///< For flags that are about a table, where none is named.

    DataFlags m_flags;
    Use m_use;
    Job& m_job;
    Project m_project;
    LabelTable m_table;
};

} // namespace pupil::cli
