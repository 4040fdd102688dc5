// Which mask files go with which images.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

struct MaskPair {
    QString file;
    int image = -1; ///< Its id, if it has one.
};

/// Of the masks that lie among a scan's images.
[[nodiscard]] QList<MaskPair> maskPairsIn(const Scan& scan, Job& job);
/// By their names, to which a mask's may add words. Of several images with one name, it goes with the one
/// whose folders are most like its own. The masks' paths begin at `folder`.
[[nodiscard]] QList<MaskPair> maskPairsOf(const QString& folder, const QStringList& masks,
                                          const QList<Item>& items);

} // namespace pupil
