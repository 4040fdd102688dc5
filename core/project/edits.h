#pragma once

// Everything that a user can decide about images and classes. Each is one step of undo.

#include "core/dataset/dataset.h"
#include "core/labels/label_file.h"

namespace pupil {

using Ids = QList<int>;

struct Edit {
    QString title;
    /// Is given the dataset as it is when the edit's turn comes. May throw an Error.
    std::function<void(Curation&, const Dataset&)> change;
};

namespace edits {

/// Refused where there are boxes. In multi-label data the class joins the images' others. Excluded images are
/// included again.
[[nodiscard]] Edit label(const Ids& ids, const QString& name);
/// In multi-label data, takes the class away if all of the images have it. Otherwise as label().
[[nodiscard]] Edit toggleLabel(const Ids& ids, const QString& name);
[[nodiscard]] Edit acceptSuggestions(const QHash<int, QStringList>& labels);
[[nodiscard]] Edit clearLabels(const Ids& ids);
[[nodiscard]] Edit markNoneOfThem(const Ids& ids);
[[nodiscard]] Edit returnToRule(const Ids& ids);
/// Labels set by hand stay.
[[nodiscard]] Edit importLabels(const LabelFile& file);

/// In place of the image's others. With none it has no objects. A new name makes a new class.
[[nodiscard]] Edit setBoxes(int id, const Objects& objects, const QString& title);

[[nodiscard]] Edit exclude(const Ids& ids);
[[nodiscard]] Edit include(const Ids& ids);
[[nodiscard]] Edit moveTo(const Ids& ids, Split split);
[[nodiscard]] Edit dismiss(const Ids& ids, int findingBit);

[[nodiscard]] Edit createClass(const QString& name);
[[nodiscard]] Edit renameClass(const QString& from, const QString& to); ///< Refuses a name that is taken.
[[nodiscard]] Edit mergeClass(const QString& from, const QString& into);
[[nodiscard]] Edit deleteClass(const QString& name); ///< Its images lose that label.
[[nodiscard]] Edit recolourClass(const QString& name, quint32 colour);
[[nodiscard]] Edit rekeyClass(const QString& name, const QString& key); ///< Swaps with a class that has it.

} // namespace edits

} // namespace pupil
