#pragma once

#include "core/labels/label_sheet.h"

namespace pupil {

/// What the columns of a label file are for.
struct LabelColumns {
    QList<int> candidates; ///< Those that might hold the labels.
    std::optional<int> label;
    QList<int> classes; ///< If there is one column per class instead.
    std::optional<int> group;
    std::optional<int> split;
    std::optional<int> isValid;
    std::optional<int> partition; ///< 0, 1 and 2 for the three splits.
    std::optional<int> annotator;
    bool isOwnExport = false;   ///< Whose classes may have any name.
    bool cellsAreWhole = false; ///< The program that wrote it never joins labels.
    std::optional<Error> doubt; ///< Why no labels were chosen, although there may be some.

    [[nodiscard]] bool giveLabels() const { return label || !classes.isEmpty(); }
    [[nodiscard]] bool giveSplit() const { return split || isValid || partition; }
    void dropLabels();
};

struct ChosenSheet {
    LabelSheet sheet;
    LabelColumns columns;
};

/// Chooses for all the sheets together, because a test set's columns tell which of the others is the label.
[[nodiscard]] QList<ChosenSheet> chooseColumns(const QList<LabelSheet>& sheets, const Dataset& dataset,
                                               const PathIndex& images, const LabelFileOptions& options);

[[nodiscard]] bool holdsNumbers(const LabelSheet& sheet, int column);
/// Whether most of its values are the names of the dataset's classes or folders.
[[nodiscard]] bool namesKnownClasses(const LabelSheet& sheet, int column, const Dataset& dataset,
                                     const PathIndex& images);
/// Whether it sorts the images just as their rule does, under whatever names.
[[nodiscard]] bool followsRule(const LabelSheet& sheet, int column, const Dataset& dataset);

} // namespace pupil
