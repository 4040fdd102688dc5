#pragma once

#include "core/dataset/dataset.h"

#include <QSet>

namespace pupil {

inline constexpr QLatin1StringView columnPerClass("per-class"); ///< Every column of ticks is a class.

/// What the user says about a label file; Pupil works out the rest.
struct LabelFileOptions {
    QString column;                   ///< Of the labels: a name, a number from 1, or columnPerClass.
    std::optional<QString> delimiter; ///< Between the labels in a cell. Empty if a cell is one label.
    bool multiLabel = false;          ///< Several rows for one image add up.
    QString groupColumn; ///< Of patients, lesions or the like. If it is empty, Pupil goes by the names.
    QString fileColumn;  ///< Of the images' names: a name or a number from 1.
    std::optional<bool> naIsLabel; ///< "NA" and its like are classes, and not missing labels.
    bool operator==(const LabelFileOptions&) const = default;
};

struct LabelEntry {
    QStringList labels;
    bool noneOfThem = false;
    std::optional<Split> split;
    QString group;

    /// Otherwise it gives at most a split or a group, and the image keeps its rule's label.
    [[nodiscard]] bool hasLabels() const { return noneOfThem || !labels.isEmpty(); }
};

struct LabelFile {
    QStringList files;              ///< That were read.
    QStringList columns;            ///< Those that might hold the labels.
    std::optional<Error> doubt;     ///< The options must settle this before the files can be used.
    QString reading;                ///< How it was read, in a sentence.
    QHash<int, LabelEntry> entries; ///< By image id.
    QStringList rowsWithoutFile;    ///< Their cells in the file column.
    QStringList filesWithoutRow;
    QStringList remarks; ///< On what was left out, or could be read in another way.

    [[nodiscard]] qsizetype labelledCount() const;
    [[nodiscard]] QStringList warnings() const;
};

/// By its extension: tabular data, a list, or an annotation tool's JSON or XML.
[[nodiscard]] bool mayBeLabelFile(const QString& path);

/// Reads several label files as one. Files named like train, val and test give that split to their rows.
/// Throws an Error for a file that cannot be read, or that names none of the images.
[[nodiscard]] LabelFile readLabelFiles(const QStringList& paths, const Dataset& dataset,
                                       const LabelFileOptions& options, Job& job);

/// Reads those of the `candidates`, which are paths below the dataset's root, that label or split its images.
/// The result lists them with the root in front, and has no files if none does. An unfit file is passed over.
[[nodiscard]] LabelFile findLabelFiles(const QStringList& candidates, const Dataset& dataset,
                                       const LabelFileOptions& options, Job& job);

[[nodiscard]] QSet<QString> classesIn(const LabelFile& file);

} // namespace pupil
