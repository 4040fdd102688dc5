#pragma once

#include "core/dataset/dataset.h"

#include <QSet>

namespace pupil {

/// Finds the picture that a table's cell names: with either separator, in any letter case, with or without
/// its extension, and under folders that it had on another machine.
class PathIndex {
public:
    struct Match {
        static constexpr int none = -1;
        static constexpr int several = -2;
        int id = none;
        int closeness = 0; ///< Higher the more of the path agrees. 0 if the folders differ.
    };

    explicit PathIndex(const Dataset& dataset);
    [[nodiscard]] Match find(const QString& cell) const;

private:
    struct Ending {
        int id = Match::none;
        int whole = Match::none; ///< The picture whose whole path this is.
    };
    void add(const QString& key, int id, bool whole);
    [[nodiscard]] Match find(const QString& path, bool folded) const;

    QHash<QString, Ending> m_endings; ///< Lower-case ones begin with a NUL.
    QSet<QString> m_folders;
};

} // namespace pupil
