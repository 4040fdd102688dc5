// What the names of files, folders and columns tell about which items belong together.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// The name of a captured frame's file, which tells its clip.
[[nodiscard]] QString frameName(quint64 clip, qint64 frame);
[[nodiscard]] QString clipOf(const QString& path); ///< Empty unless it is such a file.

/// Reads an image's group from its path, by the user's regex.
class Grouper {
public:
    /// Throws an Error for a bad pattern. An empty one finds no groups.
    explicit Grouper(const QString& pattern);
    [[nodiscard]] QString groupOf(const QString& path) const; ///< Empty if it has none.

private:
    std::optional<Labeller> m_inPath;
};

/// What regexes have found in the items' paths. It holds while the scan and the rules stay as they are.
class NameCache {
public:
    enum class Search { Pattern, Source, Subject, Member, Folder, Counter };

    /// `inSource` tells whether the search is in the name of the image that this one was derived from.
    [[nodiscard]] QStringList find(const Item& item, Search search, bool inSource,
                                   const std::function<QStringList()>& read);

private:
    QHash<std::pair<int, int>, QStringList> m_found;
};

/// For each item, the patient, clip or source image that its path shows it to share with others, or an empty
/// text. A class, a camera and a date are no groups, and neither is what all images share.
[[nodiscard]] QStringList groupsByName(const Dataset& dataset, NameCache& cache, Job& job);

enum class IdColumn {
    No,
    Maybe,   ///< It identifies something, such as "store_id".
    Subject, ///< It identifies who or what was measured, such as "patient_id".
};
/// `example` is one of its `distinct` values.
[[nodiscard]] IdColumn idColumnOf(const QString& name, qsizetype distinct, const QString& example);

} // namespace pupil
