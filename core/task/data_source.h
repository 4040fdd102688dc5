// Opening a folder, a project or a table for one piece of work, as the command line and the library do.
#pragma once

#include "core/labels/label_file.h"
#include "core/project/project.h"
#include "core/tabular/choices.h"

namespace pupil {

/// A series, a slice and a time, as a StackView counts them.
struct StackOptions {
    std::optional<int> series;
    std::optional<int> z;
    std::optional<int> t;

    [[nodiscard]] bool areGiven() const { return series || z || t; }
    [[nodiscard]] StackView over(const StackView& view) const;
};

/// What overrules a project's rules, or Pupil's proposals for a plain folder or a table.
struct DataOptions {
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
    StackOptions stack;
    std::optional<bool> setsMasksAside;
    std::optional<bool> usesLabelFiles;
    std::optional<bool> mergesSpellings;
    std::optional<AnnotationKind> annotated;
    std::optional<QString> maskFolder;
    std::optional<int> ignoredValue;
    QStringList labelFiles;
    LabelFileOptions labelOptions; ///< Its delimiter and its multi-label switch go for a rule too.
    TableChoices table;

    [[nodiscard]] DatasetRules over(DatasetRules rules) const;
};

/// How a trained model wants images read and labelled.
struct ModelRules {
    bool isNumeric = false;
    AnnotationKind annotated = AnnotationKind::Classes;
    StackView stack;
    std::function<DatasetRules(const ProjectData&, Job&)> forFolder; ///< A project keeps its own.
};

class DataSource {
public:
    enum class Use {
        Read,
        Train,  ///< A project records the run, unless options overrule its labels or its split.
        Change, ///< What the options say is saved.
    };

    /// Gets what the user should hear as the data is read.
    struct Listener {
        std::function<void(const QString&)> say;
        std::function<void(const QStringList&)> warn;
    };

    DataSource(DataOptions options, Use use, Job& job,
               Listener listener = {}); ///< Quick: it reads nothing large.

    [[nodiscard]] DataOptions& options() { return m_options; }
    [[nodiscard]] Job& job() { return m_job; }
    [[nodiscard]] bool isTable() const; ///< By the path's extension. A task that reads tables takes any file.
    void say(const QString& text) const;
    void warn(const QStringList& warnings) const;

    [[nodiscard]] Project* openedProject() {
        return m_project.get();
    } ///< Null until project() has been called.

    // These throw an Error if the path is a table.
    [[nodiscard]] Project& project(); ///< Opened the first time.
    /// Scans, the first time, and applies the options. `afterScan` is called before a label file is read.
    const Dataset& images(const std::function<void()>& afterScan = {});
    /// The same with their boxes or masks, or with the labels of whole images.
    const Dataset& imagesWith(AnnotationKind annotated);
    /// The same. Throws an Error if the options ask for other series, slices or times than the model's.
    const Dataset& imagesFor(const ModelRules& model);
    [[nodiscard]] const LabelFile& labelFile() const { return m_labelFile; } ///< What images() has read.
    /// Those that the options name. Throws an Error if it is not clear how to read them.
    [[nodiscard]] LabelFile readLabelFiles(const Dataset& dataset) const;

    // These throw an Error unless the path is a file that is not a project.
    [[nodiscard]] SheetPointer sheet(); ///< Read once.
    /// The options' choices, with their split. Throws an Error if there are options that are for images.
    [[nodiscard]] TableChoices tableChoices() const;

private:
    [[nodiscard]] Project::Access access() const;
    void takeFoundLabelFiles(const Scan& scan); ///< For options that are about one, where none is named.
    void requireTable() const;

    DataOptions m_options;
    Use m_use;
    Job& m_job;
    Listener m_listener;
    std::unique_ptr<Project> m_project;
    bool m_isScanned = false;
    LabelFile m_labelFile;
    SheetPointer m_sheet;
};

/// Which series, slices and times are read, and how to choose others. Empty if the files leave no choice.
[[nodiscard]] QString stackViewText(const Dataset& dataset);

} // namespace pupil
