#pragma once

#include "core/dataset/dataset.h"

#include <QSet>

namespace pupil {

[[nodiscard]] bool endsLikeImage(const QString& name);

/// Finds the image that a label file's cell names: with either separator, in any letter case, with or without
/// its extension, under folders that it had on another machine, as a URL or an upload, or as the number that
/// a spreadsheet has made of its name.
class PathIndex {
public:
    struct Match {
        static constexpr int none = -1;
        static constexpr int several = -2;
        int id = none;
        int closeness = 0; ///< Higher the more of the path agrees. 0 if the folders differ.

        [[nodiscard]] bool agreesInFolder() const { return closeness > 2; }
    };

    explicit PathIndex(const QList<Item>& items);
    [[nodiscard]] Match find(const QString& cell) const;
    /// Only the image with this very path, with or without its extension.
    [[nodiscard]] Match findWhole(const QString& path) const;
    [[nodiscard]] bool hasFolder(const QString& name) const { return m_folders.contains(name.toLower()); }

private:
    struct Ending {
        int id = Match::none;
        int whole = Match::none; ///< The image whose whole path this is.
    };
    void add(const QString& key, int id, bool whole);
    [[nodiscard]] Match findPath(const QString& cell) const;
    [[nodiscard]] Match findEnding(const QString& path, bool folded) const;
    [[nodiscard]] Match findUpload(const QString& path) const;
    [[nodiscard]] Match findNumber(const QString& cell) const;

    QHash<QString, Ending> m_endings; ///< Lower-case ones begin with a NUL, and names as uploaded with two.
    QSet<QString> m_folders;
    std::vector<std::pair<double, int>> m_numbers; ///< Names that are all digits, rising, with their images.
};

} // namespace pupil
